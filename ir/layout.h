// Where a pipeline's descriptors are: what lower_pointers needs to turn a set and binding into a handle.
#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <vector>

#include "ir/ycbcr_conversion.h"

namespace scoria::ir {

// Descriptors sit in tables: one for each set, then one for the dynamic buffers of all sets, with offsets applied.
inline constexpr uint32_t max_descriptor_sets = 8;
inline constexpr uint32_t dynamic_buffer_table = max_descriptor_sets;
inline constexpr uint32_t descriptor_table_count = max_descriptor_sets + 1;
inline constexpr uint32_t push_constant_bytes = 256;

// A descriptor handle is 32 bits: the table above this shift, and the byte offset in the table below it.
inline constexpr uint32_t handle_table_shift = 28;

struct BindingLayout {
  uint32_t set = 0;
  uint32_t binding = 0;
  uint32_t table = 0;
  uint32_t offset = 0;  // Bytes from the table's start to the first descriptor.
  uint32_t stride = 0;
  uint32_t count = 0;            // An index is clamped below it.
  bool partially_bound = false;  // A descriptor that the shader does not get to may point at freed memory.
  std::vector<YcbcrConversion> conversions = {};  // One for each element, or none.

  auto operator<=>(const BindingLayout&) const = default;  // NOLINT(modernize-use-nullptr)
};

// `bindings` is sorted by set and binding. Null if it has no such binding.
const BindingLayout* find_binding(std::span<const BindingLayout> bindings, uint32_t set, uint32_t binding);

}  // namespace scoria::ir
