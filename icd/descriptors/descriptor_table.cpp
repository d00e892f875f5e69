#include "icd/descriptors/descriptor_table.h"

#include <algorithm>
#include <cstring>

#include "icd/api/failure.h"
#include "icd/api/structures.h"
#include "icd/memory/buffer.h"

namespace scoria::icd {

// Walks over consecutive elements.
class DescriptorTable::Cursor {
 public:
  struct Element {
    const Binding& binding;
    std::byte* bytes;
  };

  Cursor(const DescriptorTable& table, ElementPosition start)
      : table_(table),
        binding_(std::ranges::lower_bound(table.layout_.bindings(), start.binding, {}, &Binding::number)),
        element_(start.element) {}

  Element next() {
    const auto end = table_.layout_.bindings().end();
    for (; binding_ != end && element_ >= binding_->count; ++binding_) element_ -= binding_->count;
    if (binding_ != end) {
      const size_t offset = binding_->elements_offset + size_t{element_++} * binding_->stride;
      if (offset < table_.bytes_.size()) return {*binding_, &table_.bytes_[offset]};
    }
    fail(ErrorKind::invalid_input, "a descriptor update goes past the end of its set");
  }

 private:
  const DescriptorTable& table_;
  std::span<const Binding>::iterator binding_;
  uint32_t element_;
};

namespace {

BufferSlice read_buffer_slice(const std::byte* source) {
  VkDescriptorBufferInfo info;
  std::memcpy(&info, source, sizeof(info));
  return info.buffer ? BufferSlice{unwrap(info.buffer)->bytes_from(info.offset), info.range} : BufferSlice{};
}

void write_element(const codegen::Backend& backend, const Binding& binding, std::byte* element,
                   const std::byte* source) {
  switch (binding.type) {
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER:
      backend.write_buffer_descriptor(element, read_buffer_slice(source).at(0));
      break;
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC:
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC: new (element) BufferSlice(read_buffer_slice(source)); break;
    case VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK: *element = *source; break;
    default: fail_missing("descriptors of images, samplers and texel buffers");
  }
}

}  // namespace

void DescriptorTable::link_inline_blocks() const {
  for (const Binding& binding : layout_.bindings()) {
    if (!binding.is_inline_block()) continue;
    const uint32_t size = std::min<size_t>(binding.count, bytes_.size() - binding.elements_offset);
    layout_.backend().write_buffer_descriptor(&bytes_[binding.offset], {bytes_.data() + binding.elements_offset, size});
  }
}

void DescriptorTable::write(const VkWriteDescriptorSet& update) const {
  const auto* block = find_extension<const VkWriteDescriptorSetInlineUniformBlock>(
      update, VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_INLINE_UNIFORM_BLOCK);
  const bool is_inline_block = update.descriptorType == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK;
  write({.dstBinding = update.dstBinding,
         .dstArrayElement = update.dstArrayElement,
         .descriptorCount = update.descriptorCount,
         .descriptorType = update.descriptorType,
         .stride = sizeof(VkDescriptorBufferInfo)},
        is_inline_block ? block->pData : update.pBufferInfo);
}

void DescriptorTable::write(const VkDescriptorUpdateTemplateEntry& entry, const void* data) const {
  const size_t stride = entry.descriptorType == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK ? 1 : entry.stride;
  Cursor cursor(*this, {entry.dstBinding, entry.dstArrayElement});
  for (uint32_t i = 0; i < entry.descriptorCount; ++i) {
    const auto [binding, element] = cursor.next();
    write_element(layout_.backend(), binding, element, static_cast<const std::byte*>(data) + entry.offset + i * stride);
  }
}

void DescriptorTable::copy(ElementPosition to, const DescriptorTable& source, ElementPosition from,
                           uint32_t count) const {
  Cursor reader(source, from);
  Cursor writer(*this, to);
  for (uint32_t i = 0; i < count; ++i) {
    const auto [binding, element] = writer.next();
    std::memcpy(element, reader.next().bytes, binding.stride);
  }
}

void DescriptorTable::resolve_dynamic_buffers(std::span<const uint32_t> offsets, std::byte* descriptors) const {
  const codegen::Backend& backend = layout_.backend();
  auto offset = offsets.begin();
  for (const Binding& binding : layout_.bindings()) {
    if (!binding.is_dynamic()) continue;
    const auto* slices = reinterpret_cast<const BufferSlice*>(&bytes_[binding.offset]);
    for (const BufferSlice& slice : std::span(slices, binding.count)) {
      backend.write_buffer_descriptor(descriptors, slice.at(*offset++));
      descriptors += backend.info().buffer_descriptor_size;
    }
  }
}

}  // namespace scoria::icd
