// VkDescriptorSetLayout: where each binding lies in a set's table of bytes.
//
// Most descriptors are in the back end's own form, for shaders to read. An inline uniform block is one such descriptor
// followed by the bytes that it points to. A dynamic buffer is a BufferSlice, which shaders never see: binding the set
// adds its offset and makes a descriptor of it in ir::dynamic_buffer_table.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "codegen/backend.h"
#include "icd/api/object.h"
#include "ir/ycbcr_conversion.h"

namespace scoria::icd {

struct BufferSlice {
  std::span<std::byte> to_end_of_buffer;
  VkDeviceSize size = 0;

  // What a shader may reach, which is never outside the buffer.
  codegen::MemoryRange at(uint32_t dynamic_offset) const;
};

struct Binding {
  uint32_t number = 0;
  VkDescriptorType type = {};
  uint32_t count = 0;  // Of elements, which in an inline uniform block are bytes.
  bool has_variable_count = false;
  bool partially_bound = false;
  uint32_t offset = 0;
  uint32_t elements_offset = 0;  // Differs from `offset` only in an inline uniform block.
  uint32_t stride = 0;
  // One for each element, or none. They outlive the layout's use.
  std::vector<const Sampler*> immutable_samplers;
  // Those samplers' conversions, if any has one. An element then has a descriptor for each plane.
  std::vector<ir::YcbcrConversion> conversions;
  uint32_t plane_count = 1;

  uint32_t plane_offset(uint32_t plane) const { return stride / plane_count * plane; }
  bool has_sampler() const {
    return type == VK_DESCRIPTOR_TYPE_SAMPLER || type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
  }
  bool is_texture() const {
    return type <= VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER || type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
  }
  bool is_inline_block() const { return type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK; }
  bool is_dynamic() const {
    return type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC || type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
  }
};

class SetLayout {
 public:
  // Throws Error if the table would be too large.
  SetLayout(const codegen::Backend& backend, const VkDescriptorSetLayoutCreateInfo& info);

  const codegen::Backend& backend() const { return backend_; }
  // Sorted by number, without the empty ones.
  std::span<const Binding> bindings() const { return bindings_; }
  uint32_t dynamic_buffer_count() const { return dynamic_buffer_count_; }
  // `variable_count` is the count of the last binding, if that is variable.
  uint32_t table_size(uint32_t variable_count) const;

 private:
  const codegen::Backend& backend_;
  std::vector<Binding> bindings_;
  uint32_t dynamic_buffer_count_ = 0;
};

class DescriptorSetLayout : public Object {
 public:
  DescriptorSetLayout(const codegen::Backend& backend, const VkDescriptorSetLayoutCreateInfo& info)
      : layout_(std::make_shared<SetLayout>(backend, info)) {}

  // It is shared, since the handle may be destroyed before the sets and pipeline layouts made from it.
  const std::shared_ptr<const SetLayout>& layout() const { return layout_; }

 private:
  std::shared_ptr<const SetLayout> layout_;
};

}  // namespace scoria::icd
