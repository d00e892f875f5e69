// A compute pipeline with its layouts.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "client/pipeline.h"

namespace scoria::client {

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

class Kernel : public Pipeline {
 public:
  Kernel(const Device& device, std::span<const uint32_t> spirv, const KernelOptions& options = {});
};

// The pipeline alone, for a layout of the caller's: `options.bindings` and `options.push_constant_size` are unused.
Owned<VkPipeline> create_compute_pipeline(const Device& device, std::span<const uint32_t> spirv,
                                          VkPipelineLayout layout, const KernelOptions& options = {});

}  // namespace scoria::client
