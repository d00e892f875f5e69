#include "client/commands.h"

#include "support/error.h"

namespace scoria::client {

Commands::Commands(const Device& device)
    : device_(device),
      pool_(device.create(
          vkCreateCommandPool, vkDestroyCommandPool,
          {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = device.queue_family()})),
      fence_(device.create(vkCreateFence, vkDestroyFence, {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO})) {
  const VkCommandBufferAllocateInfo allocation{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                               .commandPool = pool_,
                                               .level = VK_COMMAND_BUFFER_LEVEL_PRIMARY,
                                               .commandBufferCount = 1};
  device.check(vkAllocateCommandBuffers(device.handle(), &allocation, &handle_), "vkAllocateCommandBuffers");
  const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  device.check(vkBeginCommandBuffer(handle_, &begin), "vkBeginCommandBuffer");
}

Commands& Commands::bind(const Kernel& kernel, const std::vector<VkDescriptorBufferInfo>& buffers) {
  if (buffers.size() != kernel.bindings().size()) {
    fail(ErrorKind::invalid_input, "{} buffers given for {} bindings", buffers.size(), kernel.bindings().size());
  }
  vkCmdBindPipeline(handle_, VK_PIPELINE_BIND_POINT_COMPUTE, kernel.pipeline());
  bound_layout_ = kernel.layout();
  if (buffers.empty()) return *this;

  VkDescriptorSet set = allocate_set(kernel);
  for (uint32_t binding = 0; binding < buffers.size(); ++binding) {
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = set,
                                     .dstBinding = binding,
                                     .descriptorCount = 1,
                                     .descriptorType = kernel.bindings()[binding],
                                     .pBufferInfo = &buffers[binding]};
    vkUpdateDescriptorSets(device_.handle(), 1, &write, 0, nullptr);
  }
  vkCmdBindDescriptorSets(handle_, VK_PIPELINE_BIND_POINT_COMPUTE, bound_layout_, 0, 1, &set, 0, nullptr);
  return *this;
}

Commands& Commands::push_bytes(std::span<const std::byte> constants) {
  vkCmdPushConstants(handle_, bound_layout_, VK_SHADER_STAGE_COMPUTE_BIT, 0, constants.size(), constants.data());
  return *this;
}

Commands& Commands::dispatch(uint32_t x, uint32_t y, uint32_t z) {
  vkCmdDispatch(handle_, x, y, z);
  return *this;
}

Commands& Commands::barrier() {
  const VkMemoryBarrier memory{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                               .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
  vkCmdPipelineBarrier(handle_, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                       VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &memory, 0, nullptr, 0,
                       nullptr);
  return *this;
}

VkCommandBuffer Commands::finish() {
  if (std::exchange(recording_, false)) {
    barrier();
    device_.check(vkEndCommandBuffer(handle_), "vkEndCommandBuffer");
  }
  return handle_;
}

void Commands::run() {
  finish();
  const VkSubmitInfo submit{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &handle_};
  device_.check(vkQueueSubmit(device_.queue(), 1, &submit, fence_), "vkQueueSubmit");
  device_.check(vkWaitForFences(device_.handle(), 1, fence_.address(), VK_TRUE, UINT64_MAX), "vkWaitForFences");
  device_.check(vkResetFences(device_.handle(), 1, fence_.address()), "vkResetFences");
}

VkDescriptorSet Commands::allocate_set(const Kernel& kernel) {
  std::vector<VkDescriptorPoolSize> sizes;
  for (const VkDescriptorType type : kernel.bindings()) sizes.push_back({type, 1});
  descriptor_pools_.push_back(device_.create(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                                             {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                              .maxSets = 1,
                                              .poolSizeCount = static_cast<uint32_t>(sizes.size()),
                                              .pPoolSizes = sizes.data()}));
  VkDescriptorSetLayout layout = kernel.set_layout();
  const VkDescriptorSetAllocateInfo allocation{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                               .descriptorPool = descriptor_pools_.back(),
                                               .descriptorSetCount = 1,
                                               .pSetLayouts = &layout};
  VkDescriptorSet set = VK_NULL_HANDLE;
  device_.check(vkAllocateDescriptorSets(device_.handle(), &allocation, &set), "vkAllocateDescriptorSets");
  return set;
}

}  // namespace scoria::client
