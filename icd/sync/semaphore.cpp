#include "icd/sync/semaphore.h"

#include <vector>

#include "icd/api/structures.h"
#include "icd/device/device.h"

namespace scoria::icd {

Semaphore::Semaphore(const VkSemaphoreCreateInfo& info) {
  if (const auto* type =
          find_extension<const VkSemaphoreTypeCreateInfo>(info, VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO)) {
    is_timeline_ = type->semaphoreType == VK_SEMAPHORE_TYPE_TIMELINE;
    counter_ = type->initialValue;
  }
}

void api::create_semaphore(Device& device, const VkSemaphoreCreateInfo& info, const VkAllocationCallbacks* callbacks,
                           VkSemaphore& semaphore) {
  semaphore = device.create<Semaphore>(callbacks, info);
}

void api::destroy_semaphore(Device& device, Semaphore* semaphore, const VkAllocationCallbacks* callbacks) {
  device.queue().engine().finish_signalling();
  destroy(semaphore, callbacks);
}

void api::get_semaphore_counter_value(Device& device, Semaphore* semaphore, uint64_t& value) {
  device.engine().poll();
  value = semaphore->value();
}

void api::signal_semaphore(Device& device, const VkSemaphoreSignalInfo& info) {
  device.engine().signal(unwrap(info.semaphore)->point(info.value));
}

VkResult api::wait_semaphores(Device& device, const VkSemaphoreWaitInfo& info, uint64_t timeout) {
  std::vector<engine::Point> points(info.semaphoreCount);
  for (size_t i = 0; i < points.size(); ++i) points[i] = unwrap(info.pSemaphores[i])->point(info.pValues[i]);
  const bool any = info.flags & VK_SEMAPHORE_WAIT_ANY_BIT;
  return device.engine().wait(points, {.timeout_ns = timeout, .any = any}) ? VK_SUCCESS : VK_TIMEOUT;
}

}  // namespace scoria::icd
