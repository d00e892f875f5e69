#include "client/kernel.h"

#include <cstddef>

namespace scoria::client {
namespace {

Owned<VkDescriptorSetLayout> create_set_layout(const Device& device, std::span<const VkDescriptorType> types) {
  std::vector<VkDescriptorSetLayoutBinding> bindings;
  for (uint32_t i = 0; i < types.size(); ++i) bindings.push_back({i, types[i], 1, VK_SHADER_STAGE_COMPUTE_BIT});
  return device.create(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                       {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                        .bindingCount = static_cast<uint32_t>(bindings.size()),
                        .pBindings = bindings.data()});
}

Owned<VkPipelineLayout> create_layout(const Device& device, VkDescriptorSetLayout set, uint32_t push_constant_size) {
  const VkPushConstantRange push_constants{VK_SHADER_STAGE_COMPUTE_BIT, 0, push_constant_size};
  return device.create(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                       {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                        .setLayoutCount = 1,
                        .pSetLayouts = &set,
                        .pushConstantRangeCount = push_constant_size == 0 ? 0U : 1U,
                        .pPushConstantRanges = &push_constants});
}

// Where each value lies in the array `constants`, which itself serves as the specialisation data.
std::vector<VkSpecializationMapEntry> map_entries(std::span<const Specialization> constants) {
  std::vector<VkSpecializationMapEntry> entries;
  for (size_t i = 0; i < constants.size(); ++i) {
    const size_t offset = i * sizeof(Specialization) + offsetof(Specialization, bits);
    entries.push_back({constants[i].id, static_cast<uint32_t>(offset), constants[i].size});
  }
  return entries;
}

}  // namespace

Kernel::Kernel(const Device& device, std::span<const uint32_t> spirv, const KernelOptions& options)
    : bindings_(options.bindings),
      set_layout_(create_set_layout(device, bindings_)),
      layout_(create_layout(device, set_layout_, options.push_constant_size)),
      pipeline_(create_compute_pipeline(device, spirv, layout_, options)) {}

Owned<VkPipeline> create_compute_pipeline(const Device& device, std::span<const uint32_t> spirv,
                                          VkPipelineLayout layout, const KernelOptions& options) {
  const Owned<VkShaderModule> shader = device.create(
      vkCreateShaderModule, vkDestroyShaderModule,
      {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = spirv.size_bytes(), .pCode = spirv.data()});
  const std::span constants(options.specializations);
  const std::vector<VkSpecializationMapEntry> entries = map_entries(constants);
  const VkSpecializationInfo specialization{static_cast<uint32_t>(entries.size()), entries.data(),
                                            constants.size_bytes(), constants.data()};
  const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo subgroup{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
      .requiredSubgroupSize = options.subgroup_size};
  const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                         .flags = options.flags,
                                         .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                   .pNext = options.subgroup_size == 0 ? nullptr : &subgroup,
                                                   .flags = options.stage_flags,
                                                   .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                                   .module = shader,
                                                   .pName = options.entry_point.c_str(),
                                                   .pSpecializationInfo = entries.empty() ? nullptr : &specialization},
                                         .layout = layout};
  VkPipeline pipeline = VK_NULL_HANDLE;
  device.check(vkCreateComputePipelines(device.handle(), options.cache, 1, &info, nullptr, &pipeline),
               "vkCreateComputePipelines");
  return {device.handle(), pipeline, vkDestroyPipeline};
}

}  // namespace scoria::client
