// VkEvent: a counter that the host and the queue both set and reset. Commands run in order, so stages do not matter.
#include "icd/commands/command_buffer.h"
#include "icd/device/device.h"

namespace scoria::icd {

class Event : public Object {
 public:
  engine::Point set() { return {&counter_, 1}; }
  engine::Point unset() { return {&counter_, 0}; }

 private:
  engine::Counter counter_ = 0;
};

void api::create_event(Device& device, const VkEventCreateInfo&, const VkAllocationCallbacks* callbacks,
                       VkEvent& event) {
  event = device.create<Event>(callbacks);
}

void api::destroy_event(Device&, Event* event, const VkAllocationCallbacks* callbacks) { destroy(event, callbacks); }

VkResult api::get_event_status(Device& device, Event* event) {
  device.engine().poll();
  return event->set().reached() ? VK_EVENT_SET : VK_EVENT_RESET;
}

void api::set_event(Device& device, Event* event) { device.engine().signal(event->set()); }
void api::reset_event(Device& device, Event* event) { device.engine().signal(event->unset()); }

void api::cmd_set_event(CommandBuffer& commands, Event* event, VkPipelineStageFlags) {
  commands.record(engine::command::Signal{event->set()});
}

void api::cmd_set_event2(CommandBuffer& commands, Event* event, const VkDependencyInfo&) {
  cmd_set_event(commands, event, {});
}

void api::cmd_reset_event(CommandBuffer& commands, Event* event, VkPipelineStageFlags) {
  commands.record(engine::command::Signal{event->unset()});
}

void api::cmd_reset_event2(CommandBuffer& commands, Event* event, VkPipelineStageFlags2) {
  cmd_reset_event(commands, event, {});
}

void api::cmd_wait_events(CommandBuffer& commands, std::span<const VkEvent> events, VkPipelineStageFlags,
                          VkPipelineStageFlags, std::span<const VkMemoryBarrier>,
                          std::span<const VkBufferMemoryBarrier>, std::span<const VkImageMemoryBarrier>) {
  cmd_wait_events2(commands, events, {});
}

void api::cmd_wait_events2(CommandBuffer& commands, std::span<const VkEvent> events,
                           std::span<const VkDependencyInfo>) {
  for (VkEvent event : events) commands.record(engine::command::Wait{unwrap(event)->set()});
}

}  // namespace scoria::icd
