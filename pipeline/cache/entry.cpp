#include "pipeline/cache/entry.h"

#include <algorithm>

#include "pipeline/cache/serial.h"
#include "pipeline/cache/spirv/stripped_hash.h"

namespace scoria::pipeline::cache {

// These name every member, so that a new one does not compile until it has a place in the id. Give it one in
// key_fields() too.
void transfer(Writer& io, const SpecializationValue& value) {
  const auto& [id, bits] = value;
  io(id, bits);
}

void transfer(Writer& io, const ir::BindingLayout& layout) {
  const auto& [set, binding, table, offset, stride, count, partially_bound] = layout;
  io(set, binding, table, offset, stride, count, uint32_t{partially_bound});
}

void transfer(Writer& io, const Key& key) {
  const auto& [spirv, entry_point, specialization, bindings, target, subgroup_size, options, build] = key;
  io(spirv, entry_point, specialization, bindings, target, subgroup_size, options, build);
}

namespace {

// Entries of different builds are compared by these names, so a field keeps its name and its spelling.
std::vector<Field> key_fields(const Key& key) {
  std::vector<Field> fields;
  const auto add = [&](std::string_view name, std::string value) {
    fields.push_back({std::string(name), std::move(value)});
  };
  add(field_name::spirv, to_string(key.spirv));
  add(field_name::entry_point, key.entry_point);
  for (const SpecializationValue& value : key.specialization) {
    add(fmt::format("specialization[{}]", value.id), fmt::format("{:#x}", value.bits));
  }
  for (const ir::BindingLayout& layout : key.bindings) {
    add(fmt::format("binding[{}.{}]", layout.set, layout.binding),
        fmt::format("table={} offset={} stride={} count={}{}", layout.table, layout.offset, layout.stride, layout.count,
                    layout.partially_bound ? " partially_bound" : ""));
  }
  add(field_name::target, key.target);
  add("subgroup_size", std::to_string(key.subgroup_size));
  add("options", key.options);
  add(field_name::build, to_string(key.build));
  return fields;
}

}  // namespace

std::string_view Description::field(std::string_view name) const {
  const auto found = std::ranges::find(key, name, &Field::name);
  return found == key.end() ? std::string_view() : found->value;
}

Hash128 key_id(const Key& key) {
  constexpr size_t usual_size = 256;
  Writer writer;
  writer.bytes.reserve(usual_size);
  writer(key);
  return hash_bytes(writer.bytes);
}

Description describe(const Key& key, std::span<const uint32_t> spirv, std::string source_name) {
  return {key_id(key), key_fields(key), stripped_hash(spirv), std::move(source_name)};
}

}  // namespace scoria::pipeline::cache
