// Entries of different builds are compared by these names, so a field keeps its name and its spelling.
#include "pipeline/cache/key_fields.h"

#include <fmt/core.h>

#include <algorithm>

#include "pipeline/stages.h"

namespace scoria::pipeline::cache {
namespace {

#include "enum_names.inc"

std::string name_in(std::span<const EnumName> names, int32_t value) {
  const auto found = std::ranges::find(names, value, &EnumName::value);
  return found == names.end() ? std::to_string(value) : std::string(found->name);
}

std::string spell(const fixed_function::BlendEquation& equation) {
  if (equation == fixed_function::BlendEquation()) return "off";
  if (equation.is_advanced()) return name_in(blend_op_table, equation.op);
  return fmt::format("{},{},{}", name_in(blend_factor_table, equation.source),
                     name_in(blend_factor_table, equation.destination), name_in(blend_op_table, equation.op));
}

std::string spell(const fixed_function::AdvancedBlend& blend) {
  const auto form = [](uint32_t is_premultiplied) { return is_premultiplied ? "premultiplied" : "straight"; };
  return fmt::format("{},{},{}", form(blend.source_is_premultiplied), form(blend.destination_is_premultiplied),
                     name_in(blend_overlap_table, blend.overlap));
}

std::string spell(const fixed_function::VertexAttribute& attribute) {
  std::string text = fmt::format("{} binding={} offset={}{}", name_in(format_table, attribute.format),
                                 attribute.binding, attribute.offset, attribute.per_instance ? " per_instance" : "");
  if (attribute.divisor != 1) text += fmt::format(" divisor={}", attribute.divisor);
  return text;
}

std::string spell_channels(VkColorComponentFlags mask) {
  constexpr std::string_view channels = "RGBA";
  std::string text;
  for (size_t i = 0; i < channels.size(); ++i) {
    if (mask >> i & 1) text += channels[i];
  }
  return text;
}

// Such as "bt709 narrow plane1.g:8,plane0.r:8,plane1.r:8,1 cosited_x".
std::string spell(const ir::YcbcrConversion& conversion) {
  constexpr std::array models = {"rgb", "ycbcr", "bt709", "bt601", "bt2020"};
  std::string text = fmt::format("{} {} ", models.at(static_cast<size_t>(conversion.model)),
                                 conversion.narrow_range ? "narrow" : "full");
  for (const auto& [plane, component, bits] : conversion.sources) {
    if (component < ir::ChannelSource::zero) text += fmt::format("plane{}.", plane);
    text += std::string_view("rgba01").at(component);
    text += bits == 0 ? "," : fmt::format(":{},", bits);
  }
  text.pop_back();
  return text + (conversion.cosited_x ? " cosited_x" : "") + (conversion.cosited_y ? " cosited_y" : "");
}

class FieldList {
 public:
  void add(std::string_view name, std::string value) { fields.push_back({std::string(name), std::move(value)}); }
  void add_flag(std::string_view name, bool value) { add(name, value ? "true" : "false"); }

  void add_stage(const StageKey& stage) {
    const bool is_compute = stage.stage == VK_SHADER_STAGE_COMPUTE_BIT;
    const std::string prefix = is_compute ? "" : fmt::format("{}.", kind_of(stage.stage).name);
    add(fmt::format("{}{}", prefix, field_name::spirv), to_string(stage.spirv));
    add(fmt::format("{}{}", prefix, field_name::entry_point), stage.entry_point);
    for (const SpecializationValue& value : stage.specialization) {
      add(fmt::format("{}specialization[{}]", prefix, value.id), fmt::format("{:#x}", value.bits));
    }
  }

  void add_binding(const ir::BindingLayout& layout) {
    add(fmt::format("binding[{}.{}]", layout.set, layout.binding),
        fmt::format("table={} offset={} stride={} count={}{}", layout.table, layout.offset, layout.stride, layout.count,
                    layout.partially_bound ? " partially_bound" : ""));
    for (size_t i = 0; i < layout.conversions.size(); ++i) {
      add(fmt::format("conversion[{}.{}.{}]", layout.set, layout.binding, i), spell(layout.conversions[i]));
    }
  }

  void add_graphics_state(const GraphicsState& state) {
    for (const fixed_function::VertexAttribute& attribute : state.vertex.attributes) {
      add(fmt::format("attribute[{}]", attribute.location), spell(attribute));
    }
    if (state.vertex.is_dynamic) add_flag("dynamic_vertex_input", true);
    if (state.vertex.is_robust) add_flag("robust_attributes", true);
    add_flag("points", state.draws_points);
    if (state.keeps_outputs) add_flag("keeps_outputs", true);

    const fixed_function::FragmentState& fragment = state.fragment;
    for (const fixed_function::ColorState& color : fragment.colors) {
      const std::string prefix = fmt::format("attachment[{}].", color.attachment);
      add(prefix + "format", name_in(format_table, color.format));
      add(prefix + "write_mask", spell_channels(color.write_mask));
      add(prefix + "color_blend", spell(color.color));
      add(prefix + "alpha_blend", spell(color.alpha));
      if (color.color.is_advanced()) add(prefix + "advanced_blend", spell(color.advanced));
    }
    add("logic_op",
        fragment.logic_op == fixed_function::dynamic_logic_op ? "dynamic" : name_in(logic_op_table, fragment.logic_op));
    add("samples", std::to_string(fragment.samples));
    add_flag("sample_shading", fragment.sample_shading);
    add_flag("alpha_to_coverage", fragment.alpha_to_coverage);
    add_flag("alpha_to_one", fragment.alpha_to_one);
    if (fragment.smooth_lines) add_flag("smooth_lines", true);
  }

  std::vector<Field> fields;
};

}  // namespace

std::span<const EnumName> format_names() { return format_table; }
std::span<const EnumName> blend_factor_names() { return blend_factor_table; }
std::span<const EnumName> blend_op_names() { return blend_op_table; }

std::vector<Field> key_fields(const Key& key) {
  FieldList list;
  for (const StageKey& stage : key.stages) list.add_stage(stage);
  for (const ir::BindingLayout& layout : key.bindings) list.add_binding(layout);
  if (!key.is_compute()) list.add_graphics_state(key.graphics);
  list.add(field_name::target, key.target);
  list.add("subgroup_size", std::to_string(key.subgroup_size));
  list.add("options", key.options);
  list.add(field_name::build, to_string(key.build));
  return std::move(list.fields);
}

}  // namespace scoria::pipeline::cache
