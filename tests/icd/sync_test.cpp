// Fences, semaphores, events and timestamps.
#include <algorithm>
#include <array>

#include "tests/icd/fixture.h"

namespace scoria::driver_test {
namespace {

constexpr uint64_t brief_ns = 5'000'000;
constexpr uint64_t patient_ns = 60'000'000'000;
constexpr VkPipelineStageFlags all_commands = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;

Owned<VkFence> make_fence(const Device& device, VkFenceCreateFlags flags = 0) {
  return device.create(vkCreateFence, vkDestroyFence, {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, nullptr, flags});
}

Owned<VkSemaphore> make_semaphore(const Device& device, VkSemaphoreType type, uint64_t value = 0) {
  const VkSemaphoreTypeCreateInfo info = {VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, nullptr, type, value};
  return device.create(vkCreateSemaphore, vkDestroySemaphore, {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &info});
}

Owned<VkQueryPool> make_timestamps(const Device& device, uint32_t count) {
  auto pool = device.create(vkCreateQueryPool, vkDestroyQueryPool,
                            {VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, nullptr, 0, VK_QUERY_TYPE_TIMESTAMP, count});
  vkResetQueryPool(device.handle(), pool, 0, count);
  return pool;
}

VkResult wait_for(const Device& device, VkSemaphore semaphore, uint64_t value, uint64_t timeout) {
  const VkSemaphoreWaitInfo info = {VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO, nullptr, 0, 1, &semaphore, &value};
  return vkWaitSemaphores(device.handle(), &info, timeout);
}

void signal(const Device& device, VkSemaphore semaphore, uint64_t value) {
  const VkSemaphoreSignalInfo info = {VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, nullptr, semaphore, value};
  CHECK(vkSignalSemaphore(device.handle(), &info) == VK_SUCCESS);
}

TEST_CASE("fences are waited for singly or together, and an empty submission signals one") {
  on_every_device([](TestDevice& device) {
    const auto signaled = make_fence(device, VK_FENCE_CREATE_SIGNALED_BIT);
    const auto fence = make_fence(device);
    const VkFence both[] = {fence, signaled};
    CHECK(vkGetFenceStatus(device.handle(), fence) == VK_NOT_READY);
    CHECK(vkWaitForFences(device.handle(), 2, both, false, 0) == VK_SUCCESS);
    CHECK(vkWaitForFences(device.handle(), 2, both, true, brief_ns) == VK_TIMEOUT);

    CHECK(vkQueueSubmit(device.queue(), 0, nullptr, fence) == VK_SUCCESS);
    CHECK(vkWaitForFences(device.handle(), 2, both, true, patient_ns) == VK_SUCCESS);
    CHECK(vkResetFences(device.handle(), 2, both) == VK_SUCCESS);
    CHECK(vkWaitForFences(device.handle(), 2, both, false, 0) == VK_TIMEOUT);
  });
}

TEST_CASE("a batch may wait for a timeline value that the host signals later, and holds up the next") {
  on_every_device([](TestDevice& device) {
    const auto timeline = make_semaphore(device, VK_SEMAPHORE_TYPE_TIMELINE, 3);
    const auto binary = make_semaphore(device, VK_SEMAPHORE_TYPE_BINARY);
    const Buffer buffer = device.zeroed_words(1);
    Commands commands(device);
    vkCmdFillBuffer(commands.handle(), buffer.handle(), 0, 4, 7);

    const uint64_t awaited = 5;
    const VkTimelineSemaphoreSubmitInfo values = {VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO, nullptr, 1,
                                                  &awaited};
    const VkSubmitInfo first = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                .pNext = &values,
                                .waitSemaphoreCount = 1,
                                .pWaitSemaphores = timeline.address(),
                                .pWaitDstStageMask = &all_commands,
                                .signalSemaphoreCount = 1,
                                .pSignalSemaphores = binary.address()};
    REQUIRE(vkQueueSubmit(device.queue(), 1, &first, nullptr) == VK_SUCCESS);
    const VkSemaphoreSubmitInfo before = {VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO, nullptr, binary, 0, all_commands};
    const VkSemaphoreSubmitInfo after = {VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO, nullptr, timeline, 9, all_commands};
    const VkCommandBufferSubmitInfo work = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, nullptr, commands.finish()};
    const VkSubmitInfo2 second = {VK_STRUCTURE_TYPE_SUBMIT_INFO_2, nullptr, 0, 1, &before, 1, &work, 1, &after};
    REQUIRE(vkQueueSubmit2(device.queue(), 1, &second, nullptr) == VK_SUCCESS);

    signal(device, timeline, 4);
    CHECK(wait_for(device, timeline, 4, UINT64_MAX) == VK_SUCCESS);
    CHECK(wait_for(device, timeline, 9, brief_ns) == VK_TIMEOUT);
    CHECK(words_of(buffer) == Words{0});
    signal(device, timeline, 5);
    CHECK(wait_for(device, timeline, 8, UINT64_MAX) == VK_SUCCESS);
    CHECK(words_of(buffer) == Words{7});
    uint64_t value = 0;
    CHECK(vkGetSemaphoreCounterValue(device.handle(), timeline, &value) == VK_SUCCESS);
    CHECK(value == 9);
    CHECK(vkDeviceWaitIdle(device.handle()) == VK_SUCCESS);
  });
}

// Vulkan wants the host to set an event before the submission that waits for it, but programs rely on more.
TEST_CASE("commands set and reset events, and wait for one that the host sets") {
  on_every_device(invalid_usage, [](TestDevice& device) {
    const auto make_event = [&] {
      return device.create(vkCreateEvent, vkDestroyEvent, {VK_STRUCTURE_TYPE_EVENT_CREATE_INFO});
    };
    const auto go = make_event();
    const auto done = make_event();
    const auto fence = make_fence(device);
    Commands commands(device);
    vkCmdWaitEvents(commands.handle(), 1, go.address(), VK_PIPELINE_STAGE_HOST_BIT, all_commands, 0, nullptr, 0,
                    nullptr, 0, nullptr);
    vkCmdSetEvent(commands.handle(), done, all_commands);
    vkCmdResetEvent2(commands.handle(), go, all_commands);
    VkCommandBuffer handle = commands.finish();
    const VkSubmitInfo submit = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &handle};
    REQUIRE(vkQueueSubmit(device.queue(), 1, &submit, fence) == VK_SUCCESS);

    CHECK(vkWaitForFences(device.handle(), 1, fence.address(), true, brief_ns) == VK_TIMEOUT);
    CHECK(vkGetEventStatus(device.handle(), done) == VK_EVENT_RESET);
    CHECK(vkSetEvent(device.handle(), go) == VK_SUCCESS);
    CHECK(vkQueueWaitIdle(device.queue()) == VK_SUCCESS);
    CHECK(vkGetEventStatus(device.handle(), done) == VK_EVENT_SET);
    CHECK(vkGetEventStatus(device.handle(), go) == VK_EVENT_RESET);
    CHECK(vkResetEvent(device.handle(), done) == VK_SUCCESS);
    CHECK(vkGetEventStatus(device.handle(), done) == VK_EVENT_RESET);
  });
}

TEST_CASE("timestamps around a dispatch are available and ordered") {
  on_every_device([](TestDevice& device) {
    const auto pool = make_timestamps(device, 2);
    const Kernel kernel(device, glsl("layout(binding = 0) buffer B { uint n; }; void main() { atomicAdd(n, 1); }"),
                        {.bindings = {storage_buffer}});
    const Buffer counter = device.zeroed_words(1);
    const Buffer copied = device.zeroed_words(8);
    const VkQueryResultFlags flags =
        VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT | VK_QUERY_RESULT_WITH_AVAILABILITY_BIT;
    Commands commands(device);
    vkCmdWriteTimestamp(commands.handle(), VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, pool, 0);
    commands.bind(kernel, {counter}).dispatch(1000);
    vkCmdWriteTimestamp2(commands.handle(), all_commands, pool, 1);
    vkCmdCopyQueryPoolResults(commands.handle(), pool, 0, 2, copied.handle(), 0, 16, flags);
    commands.run();

    std::array<uint64_t, 4> results = {};
    CHECK(vkGetQueryPoolResults(device.handle(), pool, 0, 2, sizeof(results), results.data(), 16, flags) == VK_SUCCESS);
    CHECK(results[0] < results[2]);
    CHECK(results[1] == 1);
    CHECK(results[3] == 1);
    CHECK(std::ranges::equal(results, copied.as<uint64_t>()));
  });
}

TEST_CASE("a query that was reset is unavailable, and its value is left unwritten") {
  on_every_device(invalid_usage, [](TestDevice& device) {
    const auto pool = make_timestamps(device, 2);
    Commands commands(device);
    for (const uint32_t query : {0, 1}) vkCmdWriteTimestamp2(commands.handle(), all_commands, pool, query);
    vkCmdResetQueryPool(commands.handle(), pool, 1, 1);
    commands.run();

    Words results(4, 77);
    CHECK(vkGetQueryPoolResults(device.handle(), pool, 0, 2, 16, results.data(), 8,
                                VK_QUERY_RESULT_WITH_AVAILABILITY_BIT) == VK_NOT_READY);
    CHECK(results == Words{results[0], 1, 77, 0});
  });
}

}  // namespace
}  // namespace scoria::driver_test
