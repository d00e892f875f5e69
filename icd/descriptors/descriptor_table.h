// Writes and copies descriptors in the bytes of one set, whether the set was allocated or is being pushed.
#pragma once

#include <cstddef>
#include <span>

#include "icd/descriptors/set_layout.h"

namespace scoria::icd {

// Elements past the end of a binding continue in the next.
struct ElementPosition {
  uint32_t binding = 0;
  uint32_t element = 0;
};

class DescriptorTable {
 public:
  DescriptorTable(const SetLayout& layout, std::span<std::byte> bytes) : layout_(layout), bytes_(bytes) {}

  const SetLayout& layout() const { return layout_; }
  codegen::MemoryRange memory() const { return {bytes_.data(), static_cast<uint32_t>(bytes_.size())}; }

  // Those that the layout decides: of inline uniform blocks and immutable samplers. A new table needs this once.
  void write_fixed_descriptors() const;

  // These throw Error if an element is not in the set.
  void write(const VkWriteDescriptorSet& update) const;
  void write(const VkDescriptorUpdateTemplateEntry& entry, const void* data) const;
  void copy(ElementPosition to, const DescriptorTable& source, ElementPosition from, uint32_t count) const;

  // Writes a descriptor for each dynamic buffer of the set, in order, with one of the offsets each.
  void resolve_dynamic_buffers(std::span<const uint32_t> offsets, std::byte* descriptors) const;

 private:
  class Cursor;

  const SetLayout& layout_;
  std::span<std::byte> bytes_;
};

}  // namespace scoria::icd
