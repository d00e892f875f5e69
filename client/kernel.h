// A compute pipeline with its layouts: one descriptor set of buffers, and push constants.
#pragma once

#include <cstring>
#include <span>
#include <string>
#include <vector>

#include "client/device.h"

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

struct KernelOptions {
  std::vector<VkDescriptorType> bindings;  // Bindings 0, 1, ... of set 0.
  uint32_t push_constant_size = 0;
  std::vector<Specialization> specializations;
  uint32_t subgroup_size = 0;  // Required of the driver, unless 0.
  std::string entry_point = "main";
  VkPipelineCache cache = VK_NULL_HANDLE;
  VkPipelineCreateFlags flags = 0;
  VkPipelineShaderStageCreateFlags stage_flags = 0;
};

class Kernel {
 public:
  Kernel(const Device& device, std::span<const uint32_t> spirv, const KernelOptions& options = {});

  VkPipeline pipeline() const { return pipeline_; }
  VkPipelineLayout layout() const { return layout_; }
  VkDescriptorSetLayout set_layout() const { return set_layout_; }
  std::span<const VkDescriptorType> bindings() const { return bindings_; }

 private:
  std::vector<VkDescriptorType> bindings_;
  Owned<VkDescriptorSetLayout> set_layout_;
  Owned<VkPipelineLayout> layout_;
  Owned<VkPipeline> pipeline_;
};

// The pipeline alone, for a layout of the caller's: `options.bindings` and `options.push_constant_size` are unused.
Owned<VkPipeline> create_compute_pipeline(const Device& device, std::span<const uint32_t> spirv,
                                          VkPipelineLayout layout, const KernelOptions& options = {});

}  // namespace scoria::client
