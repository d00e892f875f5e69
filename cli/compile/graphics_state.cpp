#include "cli/compile/graphics_state.h"

#include <strings.h>

#include <algorithm>
#include <charconv>
#include <map>

#include "fixed_function/formats/format.h"
#include "pipeline/cache/key_fields.h"
#include "support/comma_list.h"
#include "support/error.h"
#include "tool_support/text.h"

namespace scoria::cli {
namespace {

using fixed_function::BlendEquation;
using Formats = std::map<uint32_t, VkFormat>;  // By location.

// By ir::ScalarType, and for an attribute then by the number of its words.
constexpr VkFormat attribute_formats[3][4] = {
    {VK_FORMAT_R32_SFLOAT, VK_FORMAT_R32G32_SFLOAT, VK_FORMAT_R32G32B32_SFLOAT, VK_FORMAT_R32G32B32A32_SFLOAT},
    {VK_FORMAT_R32_SINT, VK_FORMAT_R32G32_SINT, VK_FORMAT_R32G32B32_SINT, VK_FORMAT_R32G32B32A32_SINT},
    {VK_FORMAT_R32_UINT, VK_FORMAT_R32G32_UINT, VK_FORMAT_R32G32B32_UINT, VK_FORMAT_R32G32B32A32_UINT},
};
constexpr VkFormat attachment_formats[3] = {VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_R32G32B32A32_SINT,
                                            VK_FORMAT_R32G32B32A32_UINT};

constexpr std::pair<std::string_view, std::string_view> named_blends[] = {
    {"off", "ONE,ZERO"},
    {"alpha", "SRC_ALPHA,ONE_MINUS_SRC_ALPHA"},
    {"premultiplied", "ONE,ONE_MINUS_SRC_ALPHA"},
    {"add", "ONE,ONE"},
};

// Takes a name in either case, with or without Vulkan's prefix.
template <typename Enum>
Enum parse_enum(std::string_view text, std::span<const pipeline::cache::EnumName> names, std::string_view prefix) {
  const std::string wanted(text.starts_with(prefix) ? text.substr(prefix.size()) : text);
  for (const auto& [value, name] : names) {
    if (strcasecmp(wanted.c_str(), std::string(name).c_str()) == 0) return static_cast<Enum>(value);
  }
  fail(ErrorKind::invalid_input, "Vulkan has no {}{}", prefix, wanted);
}

VkFormat parse_format(std::string_view text) {
  if (text == "none") return VK_FORMAT_UNDEFINED;
  const auto id = parse_enum<VkFormat>(text, pipeline::cache::format_names(), "VK_FORMAT_");
  const fixed_function::Format* format = fixed_function::find_format(id);
  if (!format || format->encoding != fixed_function::Encoding::plain || format->depth_plane != VK_FORMAT_UNDEFINED ||
      format->stencil_plane != VK_FORMAT_UNDEFINED) {
    fail(ErrorKind::invalid_input, "no attribute or colour attachment can have the format {}", text);
  }
  return id;
}

Formats parse_formats(std::span<const std::string> assignments, uint32_t count, std::string_view flag) {
  Formats formats;
  for (const std::string_view text : assignments) {
    const size_t equals = text.find('=');
    const std::string_view digits = trim(text.substr(0, equals));
    uint32_t number = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
    if (equals == std::string_view::npos || error != std::errc() || end != digits.end() || number >= count) {
      fail(ErrorKind::invalid_input, "{}: '{}' is not N=FORMAT with N from 0 to {}", flag, text, count - 1);
    }
    formats[number] = parse_format(trim(text.substr(equals + 1)));
  }
  return formats;
}

Formats chosen_attributes(const GraphicsOptions& options) {
  return parse_formats(options.attributes, ir::max_locations, "--attribute");
}

Formats chosen_attachments(const GraphicsOptions& options) {
  return parse_formats(options.attachments, fixed_function::max_color_attachments, "--attachment");
}

BlendEquation parse_blend(std::string_view text) {
  if (text.empty()) return {};
  for (const auto& [name, meaning] : named_blends) {
    if (text == name) text = meaning;
  }
  const std::vector<std::string_view> parts = split_comma_list(text);
  if (parts.size() != 2 && parts.size() != 3) {
    fail(ErrorKind::invalid_input, "--blend: '{}' is not off, alpha, premultiplied, add or SOURCE,DESTINATION[,OP]",
         text);
  }
  const auto factor = [](std::string_view name) {
    return parse_enum<VkBlendFactor>(name, pipeline::cache::blend_factor_names(), "VK_BLEND_FACTOR_");
  };
  return {
      factor(parts[0]), factor(parts[1]),
      parse_enum<VkBlendOp>(parts.size() == 3 ? parts[2] : "ADD", pipeline::cache::blend_op_names(), "VK_BLEND_OP_")};
}

// What a shader declares at one location.
struct Declared {
  ir::ScalarType type = ir::ScalarType::floating;
  uint32_t words = 0;
};

std::map<uint32_t, Declared> declared_locations(const ir::Shader& shader, ir::Space space, uint32_t count) {
  std::map<uint32_t, Declared> locations;
  for (const ir::Variable& variable : shader.variables) {
    if (variable.space != space || variable.system_value != ir::SystemValue::none) continue;
    const uint32_t scalars = variable.size * 8 / variable.scalar_bits;
    const uint32_t row_scalars = variable.row_scalars != 0 ? variable.row_scalars : scalars;
    const uint32_t row_words = variable.component + row_scalars * divide_up(uint32_t{variable.scalar_bits}, 32U);
    uint32_t location = variable.location;
    for (uint32_t done = 0; done < scalars && location < count; done += row_scalars) {
      for (uint32_t word = 0; word < row_words && location < count; word += 4) {
        Declared& declared = locations[location++];
        declared = {variable.scalar_type, std::max(declared.words, std::min(row_words - word, 4U))};
      }
    }
  }
  return locations;
}

}  // namespace

void check_graphics_options(const GraphicsOptions& options) {
  chosen_attributes(options);
  pipeline::GraphicsState state = {.fragment = fragment_state(options, ir::Shader())};
  normalize(state, VK_SHADER_STAGE_FRAGMENT_BIT);
}

fixed_function::VertexState vertex_state(const GraphicsOptions& options, const ir::Shader& shader) {
  const Formats chosen = chosen_attributes(options);
  fixed_function::VertexState state;
  uint32_t offset = 0;
  for (const auto& [location, declared] : declared_locations(shader, ir::Space::input, ir::max_locations)) {
    const VkFormat format = chosen.contains(location)
                                ? chosen.at(location)
                                : attribute_formats[static_cast<size_t>(declared.type)][declared.words - 1];
    if (format == VK_FORMAT_UNDEFINED) continue;
    state.attributes.push_back({.location = location, .format = format, .offset = offset});
    offset += align_up(uint32_t{fixed_function::format_of(format).bytes}, 4U);
  }
  return state;
}

fixed_function::FragmentState fragment_state(const GraphicsOptions& options, const ir::Shader& shader) {
  const Formats chosen = chosen_attachments(options);
  const BlendEquation blend = parse_blend(options.blend);
  fixed_function::FragmentState state = {.samples = options.samples,
                                         .sample_shading = options.sample_shading,
                                         .alpha_to_coverage = options.alpha_to_coverage};
  for (const auto& [number, declared] :
       declared_locations(shader, ir::Space::output, fixed_function::max_color_attachments)) {
    const VkFormat format =
        chosen.contains(number) ? chosen.at(number) : attachment_formats[static_cast<size_t>(declared.type)];
    state.colors.push_back({.attachment = number, .format = format, .write_mask = 0xF, .color = blend, .alpha = blend});
  }
  return state;
}

}  // namespace scoria::cli
