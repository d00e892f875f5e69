#include "icd/sync/fence.h"

#include <vector>

#include "icd/device/device.h"

namespace scoria::icd {

void api::create_fence(Device& device, const VkFenceCreateInfo& info, const VkAllocationCallbacks* callbacks,
                       VkFence& fence) {
  fence = device.create<Fence>(callbacks, info);
}

void api::destroy_fence(Device& device, Fence* fence, const VkAllocationCallbacks* callbacks) {
  device.queue().engine().finish_signalling();
  destroy(fence, callbacks);
}

void api::reset_fences(Device&, std::span<const VkFence> fences) {
  for (VkFence fence : fences) unwrap(fence)->reset();
}

VkResult api::get_fence_status(Device& device, Fence* fence) {
  device.engine().poll();
  return fence->signaled().reached() ? VK_SUCCESS : VK_NOT_READY;
}

VkResult api::wait_for_fences(Device& device, std::span<const VkFence> fences, VkBool32 wait_all, uint64_t timeout) {
  std::vector<engine::Point> points;
  for (VkFence fence : fences) points.push_back(unwrap(fence)->signaled());
  return device.engine().wait(points, {.timeout_ns = timeout, .any = !wait_all}) ? VK_SUCCESS : VK_TIMEOUT;
}

}  // namespace scoria::icd
