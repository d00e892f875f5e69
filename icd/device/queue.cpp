#include "icd/device/queue.h"

#include <utility>
#include <vector>

#include "icd/api/structures.h"
#include "icd/commands/command_buffer.h"
#include "icd/sync/fence.h"
#include "icd/sync/semaphore.h"

namespace scoria::icd {
namespace {

// Binary semaphores need no value.
uint64_t value_at(const uint64_t* values, uint32_t count, uint32_t index) {
  return values && index < count ? values[index] : 0;
}

void add_semaphores(engine::Batch& batch, const VkSubmitInfo& info) {
  const auto* found =
      find_extension<const VkTimelineSemaphoreSubmitInfo>(info, VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO);
  const VkTimelineSemaphoreSubmitInfo values = found ? *found : VkTimelineSemaphoreSubmitInfo{};
  for (uint32_t i = 0; i < info.waitSemaphoreCount; ++i) {
    unwrap(info.pWaitSemaphores[i])
        ->add_wait(batch, value_at(values.pWaitSemaphoreValues, values.waitSemaphoreValueCount, i));
  }
  for (uint32_t i = 0; i < info.signalSemaphoreCount; ++i) {
    unwrap(info.pSignalSemaphores[i])
        ->add_signal(batch, value_at(values.pSignalSemaphoreValues, values.signalSemaphoreValueCount, i));
  }
}

void add_semaphores(engine::Batch& batch, const VkSubmitInfo2& info) {
  for (const auto& wait : std::span(info.pWaitSemaphoreInfos, info.waitSemaphoreInfoCount)) {
    unwrap(wait.semaphore)->add_wait(batch, wait.value);
  }
  for (const auto& signal : std::span(info.pSignalSemaphoreInfos, info.signalSemaphoreInfoCount)) {
    unwrap(signal.semaphore)->add_signal(batch, signal.value);
  }
}

engine::Batch make_batch(const VkSubmitInfo& info) {
  engine::Batch batch;
  for (VkCommandBuffer commands : std::span(info.pCommandBuffers, info.commandBufferCount)) {
    batch.lists.push_back(&unwrap(commands)->finished_list());
  }
  return batch;
}

engine::Batch make_batch(const VkSubmitInfo2& info) {
  engine::Batch batch;
  for (const VkCommandBufferSubmitInfo& commands : std::span(info.pCommandBufferInfos, info.commandBufferInfoCount)) {
    batch.lists.push_back(&unwrap(commands.commandBuffer)->finished_list());
  }
  return batch;
}

// All batches are made before the first is submitted, so that a bad one leaves the queue and semaphores alone.
template <typename SubmitInfo>
void submit(Queue& queue, std::span<const SubmitInfo> infos, Fence* fence) {
  std::vector<engine::Batch> batches;
  for (const SubmitInfo& info : infos) batches.push_back(make_batch(info));
  for (size_t i = 0; i < infos.size(); ++i) add_semaphores(batches[i], infos[i]);
  if (fence) {
    if (batches.empty()) batches.emplace_back();
    batches.back().signals.push_back(fence->signaled());
  }
  for (engine::Batch& batch : batches) queue.engine().submit(std::move(batch));
}

}  // namespace

void api::queue_submit(Queue& queue, std::span<const VkSubmitInfo> infos, Fence* fence) { submit(queue, infos, fence); }

void api::queue_submit2(Queue& queue, std::span<const VkSubmitInfo2> infos, Fence* fence) {
  submit(queue, infos, fence);
}

void api::queue_wait_idle(Queue& queue) { queue.engine().wait_idle(); }

}  // namespace scoria::icd
