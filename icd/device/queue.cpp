#include "icd/device/queue.h"

#include <utility>
#include <vector>

#include "icd/api/structures.h"
#include "icd/commands/command_buffer.h"
#include "icd/sync/fence.h"
#include "icd/sync/semaphore.h"
#include "support/error.h"

namespace scoria::icd {
namespace {

// Binary semaphores are left out: their signal must be submitted before their wait, and the one queue runs in order.
void add_semaphores(std::vector<engine::Point>& points, std::span<const VkSemaphore> handles, const uint64_t* values) {
  for (size_t i = 0; i < handles.size(); ++i) {
    Semaphore& semaphore = *unwrap(handles[i]);
    if (semaphore.is_timeline()) points.push_back(semaphore.point(values[i]));
  }
}

void add_semaphores(std::vector<engine::Point>& points, std::span<const VkSemaphoreSubmitInfo> infos) {
  for (const VkSemaphoreSubmitInfo& info : infos) add_semaphores(points, {&info.semaphore, 1}, &info.value);
}

engine::Batch make_batch(const VkSubmitInfo& info) {
  engine::Batch batch;
  if (const auto* values =
          find_extension<const VkTimelineSemaphoreSubmitInfo>(info, VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO)) {
    add_semaphores(batch.waits, {info.pWaitSemaphores, info.waitSemaphoreCount}, values->pWaitSemaphoreValues);
    add_semaphores(batch.signals, {info.pSignalSemaphores, info.signalSemaphoreCount}, values->pSignalSemaphoreValues);
  }
  for (VkCommandBuffer commands : std::span(info.pCommandBuffers, info.commandBufferCount)) {
    batch.lists.push_back(&unwrap(commands)->finished_list());
  }
  return batch;
}

engine::Batch make_batch(const VkSubmitInfo2& info) {
  engine::Batch batch;
  add_semaphores(batch.waits, {info.pWaitSemaphoreInfos, info.waitSemaphoreInfoCount});
  add_semaphores(batch.signals, {info.pSignalSemaphoreInfos, info.signalSemaphoreInfoCount});
  for (const VkCommandBufferSubmitInfo& commands : std::span(info.pCommandBufferInfos, info.commandBufferInfoCount)) {
    batch.lists.push_back(&unwrap(commands.commandBuffer)->finished_list());
  }
  return batch;
}

// All batches are made before the first is submitted, so that a bad one leaves the queue as it was.
template <typename SubmitInfo>
void submit(Queue& queue, std::span<const SubmitInfo> infos, Fence* fence) {
  std::vector<engine::Batch> batches;
  for (const SubmitInfo& info : infos) batches.push_back(make_batch(info));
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

void api::queue_bind_sparse(Queue&, std::span<const VkBindSparseInfo>, Fence*) {
  fail(ErrorKind::unsupported, "Scoria does not support sparse resources");
}

void api::queue_wait_idle(Queue& queue) { queue.engine().wait_idle(); }

}  // namespace scoria::icd
