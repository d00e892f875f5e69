#include "client/kernel.h"

namespace scoria::client {

Kernel::Kernel(const Device& device, std::span<const uint32_t> spirv, const KernelOptions& options)
    : Pipeline(device, VK_SHADER_STAGE_COMPUTE_BIT, options.bindings, options.push_constant_size) {
  adopt(create_compute_pipeline(device, spirv, layout(), options));
}

Owned<VkPipeline> create_compute_pipeline(const Device& device, std::span<const uint32_t> spirv,
                                          VkPipelineLayout layout, const KernelOptions& options) {
  const ShaderStage shader(device, spirv, options.specializations);
  const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo subgroup{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
      .requiredSubgroupSize = options.subgroup_size};
  VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                   .flags = options.flags,
                                   .stage = shader.info(VK_SHADER_STAGE_COMPUTE_BIT, options.entry_point.c_str()),
                                   .layout = layout};
  info.stage.pNext = options.subgroup_size == 0 ? nullptr : &subgroup;
  info.stage.flags = options.stage_flags;
  VkPipeline pipeline = VK_NULL_HANDLE;
  device.check(vkCreateComputePipelines(device.handle(), options.cache, 1, &info, nullptr, &pipeline),
               "vkCreateComputePipelines");
  return {device.handle(), pipeline, vkDestroyPipeline};
}

}  // namespace scoria::client
