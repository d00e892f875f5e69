#include "icd/sync/semaphore.h"

#include <utility>
#include <vector>

#include "icd/api/structures.h"
#include "icd/device/device.h"
#include "support/error.h"

namespace scoria::icd {
namespace {

// A shared binary semaphore is a timeline that numbers its signals. A wait is for the last that was submitted.
struct SharedState {
  engine::Counter counter;
  engine::Counter signals_submitted;
};

SharedState& state_in(const SharedPages& pages) { return *reinterpret_cast<SharedState*>(pages.bytes().data()); }

}  // namespace

Semaphore::Semaphore(const VkSemaphoreCreateInfo& info) {
  if (const auto* type =
          find_extension<const VkSemaphoreTypeCreateInfo>(info, VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO)) {
    is_timeline_ = type->semaphoreType == VK_SEMAPHORE_TYPE_TIMELINE;
    if (is_timeline_) counter_ = type->initialValue;
  }
  const auto* exported =
      find_extension<const VkExportSemaphoreCreateInfo>(info, VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO);
  if (exported && exported->handleTypes) {
    permanent_ = SharedPages::create(sizeof(SharedState));
    state_in(*permanent_).counter = counter_.load();
  }
}

engine::Point Semaphore::point(uint64_t value) {
  if (!shared()) return {&counter_, value};
  return {.counter = &state_in(*shared()).counter, .value = value, .is_shared = true};
}

void Semaphore::add_wait(engine::Batch& batch, uint64_t value) {
  if (!is_timeline_ && !shared()) return;
  batch.waits.push_back(point(is_timeline_ ? value : state_in(*shared()).signals_submitted.load()));
  if (temporary_) batch.owners.push_back(std::exchange(temporary_, nullptr));
}

void Semaphore::add_signal(engine::Batch& batch, uint64_t value) {
  if (!is_timeline_ && !shared()) return;
  batch.signals.push_back(point(is_timeline_ ? value : ++state_in(*shared()).signals_submitted));
}

void Semaphore::import(int descriptor, bool temporarily) {
  (temporarily ? temporary_ : permanent_) = SharedPages::import(descriptor, sizeof(SharedState));
  if (!temporarily) temporary_ = nullptr;
}

int Semaphore::new_descriptor() const {
  if (!shared()) fail(ErrorKind::invalid_input, "the semaphore was not made for export");
  return shared()->new_descriptor();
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
  device.engine().throw_if_lost();
  value = *semaphore->point(0).counter;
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

void api::import_semaphore_fd(Device& device, const VkImportSemaphoreFdInfoKHR& info) {
  device.engine().finish_signalling();
  unwrap(info.semaphore)->import(info.fd, info.flags & VK_SEMAPHORE_IMPORT_TEMPORARY_BIT);
}

void api::get_semaphore_fd(Device&, const VkSemaphoreGetFdInfoKHR& info, int& descriptor) {
  descriptor = unwrap(info.semaphore)->new_descriptor();
}

}  // namespace scoria::icd
