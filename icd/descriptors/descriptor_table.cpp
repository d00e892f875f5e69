#include "icd/descriptors/descriptor_table.h"

#include <algorithm>
#include <cstring>

#include "icd/api/failure.h"
#include "icd/api/structures.h"
#include "icd/images/buffer_view.h"
#include "icd/images/image_view.h"
#include "icd/images/sampler.h"
#include "icd/memory/buffer.h"

namespace scoria::icd {

// Walks over consecutive elements.
class DescriptorTable::Cursor {
 public:
  struct Element {
    const Binding& binding;
    std::byte* bytes;
    uint32_t index;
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
      if (offset < table_.bytes_.size()) return {*binding_, &table_.bytes_[offset], element_ - 1};
    }
    fail(ErrorKind::invalid_input, "a descriptor update goes past the end of its set");
  }

 private:
  const DescriptorTable& table_;
  std::span<const Binding>::iterator binding_;
  uint32_t element_;
};

namespace {

// A template's data need not be aligned.
template <typename T>
T read_unaligned(const std::byte* source) {
  T value;
  std::memcpy(&value, source, sizeof(T));  // NOLINT(bugprone-sizeof-expression): a handle is a pointer.
  return value;
}

void write_buffer_view(const codegen::Backend& backend, std::byte* element, const BufferView* view) {
  backend.write_view_descriptor(element, view ? &view->description() : nullptr);
}

void write_image_view(const codegen::Backend& backend, const Binding& binding, std::byte* element,
                      const ImageView* view) {
  backend.write_view_descriptor(element, view ? &view->description() : nullptr);
  for (uint32_t plane = 1; plane < binding.plane_count; ++plane)
    backend.write_view_descriptor(element + binding.plane_offset(plane), view ? view->description(plane) : nullptr);
}

void write_sampler(const codegen::Backend& backend, const Binding& binding, std::byte* element,
                   const Sampler* sampler) {
  backend.write_sampler_descriptor(element, sampler ? &sampler->description() : nullptr);
  for (uint32_t plane = 1; plane < binding.plane_count; ++plane)
    backend.write_sampler_descriptor(element + binding.plane_offset(plane), &sampler->description(plane));
}

BufferSlice read_buffer_slice(const std::byte* source) {
  const auto info = read_unaligned<VkDescriptorBufferInfo>(source);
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
    case VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER:
      write_buffer_view(backend, element, unwrap(read_unaligned<VkBufferView>(source)));
      break;
    case VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER:
    case VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE:
    case VK_DESCRIPTOR_TYPE_STORAGE_IMAGE:
    case VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT:
      write_image_view(backend, binding, element,
                       unwrap(read_unaligned<VkImageView>(source + offsetof(VkDescriptorImageInfo, imageView))));
      break;
    case VK_DESCRIPTOR_TYPE_SAMPLER: break;
    default: fail(ErrorKind::unsupported, "there are no descriptors of type {}", static_cast<int>(binding.type));
  }
  if (binding.has_sampler() && binding.immutable_samplers.empty())
    write_sampler(backend, binding, element,
                  unwrap(read_unaligned<VkSampler>(source + offsetof(VkDescriptorImageInfo, sampler))));
}

// The array that holds a write's descriptors, and its stride.
std::pair<const void*, size_t> source_of(const VkWriteDescriptorSet& update) {
  switch (update.descriptorType) {
    case VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK:
      return {find_extension<const VkWriteDescriptorSetInlineUniformBlock>(
                  update, VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_INLINE_UNIFORM_BLOCK)
                  ->pData,
              1};
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER:
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC:
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC: return {update.pBufferInfo, sizeof(VkDescriptorBufferInfo)};
    case VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER: return {update.pTexelBufferView, sizeof(VkBufferView)};
    default: return {update.pImageInfo, sizeof(VkDescriptorImageInfo)};
  }
}

}  // namespace

void DescriptorTable::write_fixed_descriptors() const {
  for (const Binding& binding : layout_.bindings()) {
    size_t offset = binding.offset;
    for (const Sampler* sampler : binding.immutable_samplers) {
      if (offset < bytes_.size()) write_sampler(layout_.backend(), binding, &bytes_[offset], sampler);
      offset += binding.stride;
    }
    if (!binding.is_inline_block()) continue;
    const uint32_t size = std::min<size_t>(binding.count, bytes_.size() - binding.elements_offset);
    layout_.backend().write_buffer_descriptor(&bytes_[binding.offset], {bytes_.data() + binding.elements_offset, size});
  }
}

void DescriptorTable::write(const VkWriteDescriptorSet& update) const {
  const auto [source, stride] = source_of(update);
  write({.dstBinding = update.dstBinding,
         .dstArrayElement = update.dstArrayElement,
         .descriptorCount = update.descriptorCount,
         .descriptorType = update.descriptorType,
         .stride = stride},
        source);
}

void DescriptorTable::write(const VkDescriptorUpdateTemplateEntry& entry, const void* data) const {
  const size_t stride = entry.descriptorType == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK ? 1 : entry.stride;
  Cursor cursor(*this, {entry.dstBinding, entry.dstArrayElement});
  for (uint32_t i = 0; i < entry.descriptorCount; ++i) {
    const auto [binding, element, index] = cursor.next();
    write_element(layout_.backend(), binding, element, static_cast<const std::byte*>(data) + entry.offset + i * stride);
  }
}

void DescriptorTable::copy(ElementPosition to, const DescriptorTable& source, ElementPosition from,
                           uint32_t count) const {
  Cursor reader(source, from);
  Cursor writer(*this, to);
  for (uint32_t i = 0; i < count; ++i) {
    const auto [binding, element, index] = writer.next();
    const Cursor::Element original = reader.next();
    std::memcpy(element, original.bytes, std::min(binding.stride, original.binding.stride));
    if (!binding.immutable_samplers.empty())
      write_sampler(layout_.backend(), binding, element, binding.immutable_samplers[index]);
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
