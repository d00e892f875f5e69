#include "pipeline/graphics_state.h"

#include <algorithm>

#include "fixed_function/formats/format.h"
#include "support/error.h"

namespace scoria::pipeline {
namespace {

using fixed_function::BlendEquation;
using fixed_function::ColorState;
using fixed_function::VertexAttribute;

void normalize(fixed_function::VertexState& state) {
  if (state.is_dynamic) state.attributes.clear();
  if (state.attributes.empty()) state.is_robust = 0;
  for (VertexAttribute& attribute : state.attributes) {
    if (!attribute.per_instance) attribute.divisor = 1;
  }
  std::ranges::sort(state.attributes, {}, &VertexAttribute::location);
  if (const auto twice = std::ranges::adjacent_find(state.attributes, {}, &VertexAttribute::location);
      twice != state.attributes.end()) {
    fail(ErrorKind::invalid_input, "the vertex attribute at location {} is given twice", twice->location);
  }
}

// A minimum, a maximum or an advanced operation ignores its factors.
void normalize(BlendEquation& equation) {
  if (equation.op != VK_BLEND_OP_MIN && equation.op != VK_BLEND_OP_MAX && !equation.is_advanced()) return;
  equation.source = equation.destination = VK_BLEND_FACTOR_ONE;
}

// A channel that the format lacks counts as written, unless nothing else is.
void normalize(ColorState& state) {
  constexpr VkColorComponentFlags all_channels = 0xF;
  const fixed_function::Format& format = fixed_function::format_of(state.format);
  VkColorComponentFlags present = 0;
  for (size_t i = 0; i < format.channels.size(); ++i) present |= uint32_t{format.channels[i].bits != 0} << i;
  state.write_mask = state.write_mask & present ? (state.write_mask | ~present) & all_channels : 0;

  if (format.is_integer()) state.color = state.alpha = {};
  normalize(state.color);
  normalize(state.alpha);
  if (!state.color.is_advanced()) state.advanced = {};
}

void normalize(fixed_function::FragmentState& state) {
  if (state.samples != 1 && state.samples != 4) {
    fail(ErrorKind::unsupported, "a pixel has 1 or 4 samples, not {}", state.samples);
  }
  if (state.samples == 1) state.sample_shading = 0;

  std::erase_if(state.colors, [](const ColorState& color) { return color.format == VK_FORMAT_UNDEFINED; });
  for (ColorState& color : state.colors) normalize(color);
  std::erase_if(state.colors, [](const ColorState& color) { return color.write_mask == 0; });
  if (state.colors.empty()) state.logic_op = VK_LOGIC_OP_COPY;
  const bool has_alpha_to_scale = !state.colors.empty() && state.colors[0].attachment == 0 &&
                                  !fixed_function::format_of(state.colors[0].format).is_integer();
  if (!has_alpha_to_scale) state.smooth_lines = 0;
}

}  // namespace

void normalize(GraphicsState& state, VkShaderStageFlags stages) {
  if (!(stages & VK_SHADER_STAGE_VERTEX_BIT)) state.vertex = {};
  if (!(stages & VK_SHADER_STAGE_FRAGMENT_BIT)) state.fragment = {};
  if (stages & VK_SHADER_STAGE_COMPUTE_BIT) state = {};
  normalize(state.vertex);
  normalize(state.fragment);
}

}  // namespace scoria::pipeline
