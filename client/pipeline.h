// What compute and graphics pipelines share: layouts of one descriptor set and push constants, and shader stages.
#pragma once

#include <cstring>
#include <span>
#include <vector>

#include "client/buffer.h"

namespace scoria::client {

// The value of one specialisation constant. A Boolean is given as a VkBool32.
struct Specialization {
  template <typename T>
  Specialization(uint32_t constant_id, T value) : id(constant_id), size(sizeof(T)) {
    static_assert(sizeof(T) <= sizeof(bits));
    std::memcpy(&bits, &value, sizeof(T));
  }

  uint32_t id;
  uint32_t size;
  uint64_t bits = 0;
};

inline constexpr VkDescriptorType storage_buffer = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
inline constexpr VkDescriptorType uniform_buffer = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
inline constexpr VkDescriptorType combined_sampler = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
inline constexpr VkDescriptorType storage_image = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;

// What one binding holds, as in {buffer, {uniforms, uniform_buffer}, {image.view(), sampler}, image.view()}.
// `type` is for callers that make a layout from descriptors: a set is always written with its layout's types.
struct Descriptor {
  Descriptor(const Buffer& whole, VkDescriptorType as = storage_buffer) : type(as), buffer(whole) {}
  Descriptor(VkDescriptorBufferInfo range, VkDescriptorType as = storage_buffer) : type(as), buffer(range) {}
  Descriptor(VkImageView view, VkDescriptorType as = storage_image)
      : type(as), image{VK_NULL_HANDLE, view, VK_IMAGE_LAYOUT_GENERAL} {}
  Descriptor(VkImageView view, VkSampler sampler, VkImageLayout layout = VK_IMAGE_LAYOUT_GENERAL)
      : type(combined_sampler), image{sampler, view, layout} {}
  Descriptor(VkSampler sampler) : type(VK_DESCRIPTOR_TYPE_SAMPLER), image{sampler} {}
  Descriptor(VkBufferView view, VkDescriptorType as) : type(as), texels(view) {}

  VkDescriptorType type;
  VkDescriptorBufferInfo buffer = {};
  VkDescriptorImageInfo image = {};
  VkBufferView texels = VK_NULL_HANDLE;
};

std::vector<VkDescriptorType> types_of(const std::vector<Descriptor>& descriptors);

class Pipeline {
 public:
  VkPipeline pipeline() const { return pipeline_; }
  VkPipelineBindPoint bind_point() const;
  VkShaderStageFlags stages() const { return stages_; }
  VkPipelineLayout layout() const { return layout_; }
  VkDescriptorSetLayout set_layout() const { return set_layout_; }
  std::span<const VkDescriptorType> bindings() const { return bindings_; }

 protected:
  Pipeline(const Device& device, VkShaderStageFlags stages, std::span<const VkDescriptorType> bindings,
           uint32_t push_constant_size);
  void adopt(Owned<VkPipeline> pipeline);

 private:
  VkShaderStageFlags stages_;
  std::vector<VkDescriptorType> bindings_;
  Owned<VkDescriptorSetLayout> set_layout_;
  Owned<VkPipelineLayout> layout_;
  Owned<VkPipeline> pipeline_;
};

// A set with its own pool, and one descriptor for each of a pipeline's bindings.
class DescriptorSet {
 public:
  DescriptorSet(const Device& device, const Pipeline& pipeline, const std::vector<Descriptor>& descriptors);
  VkDescriptorSet handle() const { return set_; }

 private:
  Owned<VkDescriptorPool> pool_;
  VkDescriptorSet set_ = VK_NULL_HANDLE;
};

// A shader module, and all that its create info points to but the entry point's name and the constants.
class ShaderStage {
 public:
  ShaderStage(const Device& device, std::span<const uint32_t> spirv, std::span<const Specialization> constants);
  VkPipelineShaderStageCreateInfo info(VkShaderStageFlagBits stage, const char* entry_point) const;

 private:
  Owned<VkShaderModule> module_;
  std::vector<VkSpecializationMapEntry> entries_;
  VkSpecializationInfo specialization_;
};

}  // namespace scoria::client
