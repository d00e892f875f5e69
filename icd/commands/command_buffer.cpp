#include "icd/commands/command_buffer.h"

#include "icd/api/failure.h"
#include "icd/api/structures.h"
#include "icd/device/device.h"

namespace scoria::icd {

class CommandPool : public Pool<CommandBuffer> {};

BoundState& CommandBuffer::bound(VkPipelineBindPoint bind_point) {
  return bind_point == VK_PIPELINE_BIND_POINT_GRAPHICS ? graphics_ : compute_;
}

void CommandBuffer::record(const CommandBuffer& secondary) {
  const engine::CommandList& list = secondary.finished_list();
  for (const engine::Command& command : list.commands()) {
    if (const auto* draw = std::get_if<engine::Draw>(&command)) rendering_.check_fit(*draw);
  }
  list_.append(list);
}

void CommandBuffer::reset() {
  list_.clear();
  compute_ = {};
  graphics_ = {};
  push_constants_ = {};
  draws_ = {};
  rendering_ = {};
  render_pass_ = {};
  failure_ = VK_SUCCESS;
}

// The engine knows the attachments and counts the samples, so of all that a secondary inherits only the views matter.
void CommandBuffer::begin(const VkCommandBufferBeginInfo& info) {
  reset();
  if (level_ == VK_COMMAND_BUFFER_LEVEL_PRIMARY) return;
  if (!(info.flags & VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT)) return;
  rendering_.is_active = true;
  const VkCommandBufferInheritanceInfo& inherited = *info.pInheritanceInfo;
  if (inherited.renderPass) {
    rendering_.view_mask = unwrap(inherited.renderPass)->subpass(inherited.subpass).view_mask;
  } else if (const auto* dynamic = find_extension<const VkCommandBufferInheritanceRenderingInfo>(
                 inherited, VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_RENDERING_INFO)) {
    rendering_.view_mask = dynamic->viewMask;
  }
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
                [&](size_t) { return pool.allocator().create<CommandBuffer>(device, info.level); });
}

void api::free_command_buffers(Device&, CommandPool* pool, std::span<const VkCommandBuffer> handles) {
  pool->free(handles);
}

void api::begin_command_buffer(CommandBuffer& commands, const VkCommandBufferBeginInfo& info) { commands.begin(info); }
void api::end_command_buffer(CommandBuffer& commands) { commands.finished_list(); }
void api::reset_command_buffer(CommandBuffer& commands, VkCommandBufferResetFlags) { commands.reset(); }

void api::cmd_execute_commands(CommandBuffer& commands, std::span<const VkCommandBuffer> secondaries) {
  for (VkCommandBuffer secondary : secondaries) commands.record(*unwrap(secondary));
}

// A device group has one device.
void api::cmd_set_device_mask(CommandBuffer&, uint32_t) {}

void api::cmd_pipeline_barrier(CommandBuffer& commands, VkPipelineStageFlags, VkPipelineStageFlags, VkDependencyFlags,
                               std::span<const VkMemoryBarrier>, std::span<const VkBufferMemoryBarrier>,
                               std::span<const VkImageMemoryBarrier>) {
  cmd_pipeline_barrier2(commands, {});
}

// All memory is coherent, and the engine ends each command before it begins the next. Only draws overlap.
void api::cmd_pipeline_barrier2(CommandBuffer& commands, const VkDependencyInfo&) {
  if (commands.rendering().is_active) commands.record(engine::command::FinishDraws{});
}

}  // namespace scoria::icd
