#include "icd/commands/command_buffer.h"

#include "icd/api/failure.h"
#include "icd/device/device.h"

namespace scoria::icd {

class CommandPool : public Pool<CommandBuffer> {};

BoundState& CommandBuffer::bound(VkPipelineBindPoint bind_point) {
  if (bind_point != VK_PIPELINE_BIND_POINT_COMPUTE) fail_missing("graphics");
  return compute_;
}

void CommandBuffer::reset() {
  list_.clear();
  compute_ = {};
  push_constants_ = {};
  failure_ = VK_SUCCESS;
}

void CommandBuffer::note_failure(VkResult result) {
  if (failure_ == VK_SUCCESS) failure_ = result;
}

const engine::CommandList& CommandBuffer::finished_list() const {
  if (failure_ != VK_SUCCESS) fail(failure_, "a command failed while the command buffer was being recorded");
  return list_;
}

void api::create_command_pool(Device& device, const VkCommandPoolCreateInfo&, const VkAllocationCallbacks* callbacks,
                              VkCommandPool& pool) {
  pool = device.create<CommandPool>(callbacks);
}

void api::destroy_command_pool(Device&, CommandPool* pool, const VkAllocationCallbacks* callbacks) {
  destroy(pool, callbacks);
}

void api::reset_command_pool(Device&, CommandPool* pool, VkCommandPoolResetFlags) {
  for (CommandBuffer* commands : pool->members()) commands->reset();
}

// A pool keeps no memory in reserve.
void api::trim_command_pool(Device&, CommandPool*, VkCommandPoolTrimFlags) {}

void api::allocate_command_buffers(Device& device, const VkCommandBufferAllocateInfo& info, VkCommandBuffer* handles) {
  CommandPool& pool = *unwrap(info.commandPool);
  pool.allocate({handles, info.commandBufferCount},
                [&](size_t) { return pool.allocator().create<CommandBuffer>(device); });
}

void api::free_command_buffers(Device&, CommandPool* pool, std::span<const VkCommandBuffer> handles) {
  pool->free(handles);
}

void api::begin_command_buffer(CommandBuffer& commands, const VkCommandBufferBeginInfo&) { commands.reset(); }
void api::end_command_buffer(CommandBuffer& commands) { commands.finished_list(); }
void api::reset_command_buffer(CommandBuffer& commands, VkCommandBufferResetFlags) { commands.reset(); }

void api::cmd_execute_commands(CommandBuffer& commands, std::span<const VkCommandBuffer> secondaries) {
  for (VkCommandBuffer secondary : secondaries) commands.record(*unwrap(secondary));
}

// A device group has one device.
void api::cmd_set_device_mask(CommandBuffer&, uint32_t) {}

// The engine ends each command before it begins the next, and all memory is coherent.
void api::cmd_pipeline_barrier(CommandBuffer&, VkPipelineStageFlags, VkPipelineStageFlags, VkDependencyFlags,
                               std::span<const VkMemoryBarrier>, std::span<const VkBufferMemoryBarrier>,
                               std::span<const VkImageMemoryBarrier>) {}
void api::cmd_pipeline_barrier2(CommandBuffer&, const VkDependencyInfo&) {}

}  // namespace scoria::icd
