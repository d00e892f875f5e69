#include "client/pipeline.h"

#include <cstddef>
#include <utility>

#include "support/error.h"

namespace scoria::client {

std::vector<VkDescriptorType> types_of(const std::vector<Descriptor>& descriptors) {
  std::vector<VkDescriptorType> types;
  types.reserve(descriptors.size());
  for (const Descriptor& descriptor : descriptors) types.push_back(descriptor.type);
  return types;
}

Pipeline::Pipeline(const Device& device, VkShaderStageFlags stages, std::span<const VkDescriptorType> bindings,
                   uint32_t push_constant_size)
    : stages_(stages), bindings_(bindings.begin(), bindings.end()) {
  std::vector<VkDescriptorSetLayoutBinding> entries;
  for (uint32_t i = 0; i < bindings.size(); ++i) {
    const bool is_input = bindings[i] == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
    entries.push_back({i, bindings[i], 1, is_input ? stages & VK_SHADER_STAGE_FRAGMENT_BIT : stages});
  }
  set_layout_ = device.create(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                              {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                               .bindingCount = static_cast<uint32_t>(entries.size()),
                               .pBindings = entries.data()});
  const VkPushConstantRange push_constants{stages, 0, push_constant_size};
  layout_ = device.create(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                          {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                           .setLayoutCount = 1,
                           .pSetLayouts = set_layout_.address(),
                           .pushConstantRangeCount = push_constant_size == 0 ? 0U : 1U,
                           .pPushConstantRanges = &push_constants});
}

void Pipeline::adopt(Owned<VkPipeline> pipeline) { pipeline_ = std::move(pipeline); }

VkPipelineBindPoint Pipeline::bind_point() const {
  return stages_ == VK_SHADER_STAGE_COMPUTE_BIT ? VK_PIPELINE_BIND_POINT_COMPUTE : VK_PIPELINE_BIND_POINT_GRAPHICS;
}

DescriptorSet::DescriptorSet(const Device& device, const Pipeline& pipeline,
                             const std::vector<Descriptor>& descriptors) {
  const std::span types = pipeline.bindings();
  if (descriptors.size() != types.size()) {
    fail(ErrorKind::invalid_input, "{} descriptors given for {} bindings", descriptors.size(), types.size());
  }
  std::vector<VkDescriptorPoolSize> sizes;
  for (const VkDescriptorType type : types) sizes.push_back({type, 1});
  pool_ = device.create(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                        {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                         .maxSets = 1,
                         .poolSizeCount = static_cast<uint32_t>(sizes.size()),
                         .pPoolSizes = sizes.data()});
  VkDescriptorSetLayout layout = pipeline.set_layout();
  const VkDescriptorSetAllocateInfo allocation{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                               .descriptorPool = pool_,
                                               .descriptorSetCount = 1,
                                               .pSetLayouts = &layout};
  device.check(vkAllocateDescriptorSets(device.handle(), &allocation, &set_), "vkAllocateDescriptorSets");
  for (uint32_t binding = 0; binding < types.size(); ++binding) {
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = set_,
                                     .dstBinding = binding,
                                     .descriptorCount = 1,
                                     .descriptorType = types[binding],
                                     .pImageInfo = &descriptors[binding].image,
                                     .pBufferInfo = &descriptors[binding].buffer,
                                     .pTexelBufferView = &descriptors[binding].texels};
    vkUpdateDescriptorSets(device.handle(), 1, &write, 0, nullptr);
  }
}

ShaderStage::ShaderStage(const Device& device, std::span<const uint32_t> spirv,
                         std::span<const Specialization> constants)
    : module_(device.create(vkCreateShaderModule, vkDestroyShaderModule,
                            {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                             .codeSize = spirv.size_bytes(),
                             .pCode = spirv.data()})) {
  // The array of constants itself serves as the specialisation data.
  for (size_t i = 0; i < constants.size(); ++i) {
    const size_t offset = i * sizeof(Specialization) + offsetof(Specialization, bits);
    entries_.push_back({constants[i].id, static_cast<uint32_t>(offset), constants[i].size});
  }
  specialization_ = {static_cast<uint32_t>(entries_.size()), entries_.data(), constants.size_bytes(), constants.data()};
}

VkPipelineShaderStageCreateInfo ShaderStage::info(VkShaderStageFlagBits stage, const char* entry_point) const {
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
          .stage = stage,
          .module = module_,
          .pName = entry_point,
          .pSpecializationInfo = entries_.empty() ? nullptr : &specialization_};
}

}  // namespace scoria::client
