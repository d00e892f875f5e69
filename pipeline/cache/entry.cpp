#include "pipeline/cache/entry.h"

#include <algorithm>

#include "pipeline/cache/key_fields.h"
#include "pipeline/cache/serial.h"
#include "pipeline/cache/spirv/stripped_hash.h"

namespace scoria::pipeline::cache {

// These name every member, so that a new one does not compile until it has a place in the id. Give it one in
// key_fields() too.
void transfer(Writer& io, const SpecializationValue& value) {
  const auto& [id, bits] = value;
  io(id, bits);
}

void transfer(Writer& io, const ir::YcbcrConversion& conversion) {
  const auto& [sources, model, narrow_range, cosited_x, cosited_y, plane_stride] = conversion;
  for (const auto& [plane, component, bits] : sources) io(uint32_t{plane}, uint32_t{component}, uint32_t{bits});
  io(static_cast<uint32_t>(model), uint32_t{narrow_range}, uint32_t{cosited_x}, uint32_t{cosited_y}, plane_stride);
}

void transfer(Writer& io, const ir::BindingLayout& layout) {
  const auto& [set, binding, table, offset, stride, count, partially_bound, conversions] = layout;
  io(set, binding, table, offset, stride, count, uint32_t{partially_bound}, conversions);
}

void transfer(Writer& io, const StageKey& key) {
  const auto& [stage, spirv, entry_point, specialization] = key;
  io(stage, spirv, entry_point, specialization);
}

void transfer(Writer& io, const fixed_function::VertexAttribute& attribute) {
  const auto& [location, binding, format, offset, per_instance, divisor] = attribute;
  io(location, binding, format, offset, per_instance, divisor);
}

void transfer(Writer& io, const fixed_function::BlendEquation& equation) {
  const auto& [source, destination, op] = equation;
  io(source, destination, op);
}

void transfer(Writer& io, const fixed_function::ColorState& state) {
  const auto& [attachment, format, write_mask, color, alpha, advanced] = state;
  const auto& [source_is_premultiplied, destination_is_premultiplied, overlap] = advanced;
  io(attachment, format, write_mask, color, alpha, source_is_premultiplied, destination_is_premultiplied, overlap);
}

void transfer(Writer& io, const GraphicsState& state) {
  const auto& [vertex, fragment, draws_points, keeps_outputs] = state;
  const auto& [attributes, is_dynamic, is_robust] = vertex;
  const auto& [colors, logic_op, samples, sample_shading, alpha_to_coverage, alpha_to_one, smooth_lines] = fragment;
  io(attributes, is_dynamic, is_robust, colors, logic_op, samples, sample_shading, alpha_to_coverage, alpha_to_one,
     smooth_lines, draws_points, keeps_outputs);
}

void transfer(Writer& io, const Key& key) {
  const auto& [stages, bindings, graphics, target, subgroup_size, options, build] = key;
  io(stages, bindings, graphics, target, subgroup_size, options, build);
}

std::string_view Description::field(std::string_view name) const {
  const auto found = std::ranges::find(key, name, &Field::name);
  return found == key.end() ? std::string_view() : found->value;
}

std::string Description::entry_point() const {
  std::string names;
  for (const auto& [name, value] : key) {
    if (!is_field(name, field_name::entry_point) || value == names) continue;
    names.append(names.empty() ? "" : name_separator).append(value);
  }
  return names;
}

Hash128 key_id(const Key& key) {
  constexpr size_t usual_size = 512;
  Writer writer;
  writer.bytes.reserve(usual_size);
  writer(key);
  return hash_bytes(writer.bytes);
}

Description describe(const Key& key, const Modules& modules, std::string source_name) {
  std::vector<Hash128> hashes;
  for (const Words spirv : modules) hashes.push_back(stripped_hash(spirv));
  const Hash128 stripped = hashes.size() == 1 ? hashes[0] : hash_bytes(std::as_bytes(std::span(hashes)));
  return {key_id(key), key_fields(key), stripped, std::move(source_name)};
}

}  // namespace scoria::pipeline::cache
