// The queue: order, waiting, who runs a batch, and loss.
#include "engine/queue.h"

#include <doctest/doctest.h>

#include <ctime>

#include "engine/command_list.h"
#include "tests/engine/fake_executable.h"

namespace scoria::engine {
namespace {

using namespace std::chrono_literals;

constexpr ThreadOptions two_threads = {.count = 2, .spin = 50us};
constexpr WaitOptions briefly = {.timeout_ns = 5'000'000};

// A command list that calls a function once.
struct Action {
  explicit Action(const std::function<void()>& body)
      : kernel(fake_kernel([body](WorkgroupId, std::byte*) { body(); })) {
    list.add(command::Dispatch{&kernel, &state});
  }

  Kernel kernel;
  codegen::DispatchState state = {.num_workgroups = {1, 1, 1}};
  CommandList list;
};

void wait_until(const std::atomic<bool>& flag) {
  while (!flag) std::this_thread::sleep_for(1ms);
}

TEST_CASE("batches run one at a time and in order, whichever threads wait for them") {
  constexpr uint64_t batch_count = 2000;
  Counter timeline = 0;
  uint64_t runs = 0;
  uint64_t in_order = 0;
  const Action count([&] { in_order += timeline == runs++; });
  Queue queue(two_threads);
  std::jthread other_waiter([&] {
    for (uint64_t value = 1; value <= batch_count; value += 3) queue.wait_for({&timeline, value});
  });
  for (uint64_t value = 1; value <= batch_count; ++value) {
    queue.submit({.lists = {&count.list}, .signals = {{&timeline, value}}});
    if (value % 5 == 0) queue.wait_for({&timeline, value});
  }
  queue.wait_idle();
  CHECK(in_order == batch_count);
}

TEST_CASE("a batch runs though nobody waits for it") {
  std::atomic<bool> ran = false;
  const Action action([&] { ran = true; });
  Queue queue(two_threads);
  queue.submit({.lists = {&action.list}});
  wait_until(ran);
  CHECK(ran);
}

TEST_CASE("a wait times out while a batch is running") {
  std::atomic<bool> release = false;
  const Action stuck([&] { wait_until(release); });
  Counter fence = 0;
  const Point signaled{&fence};
  Queue queue(two_threads);
  queue.submit({.lists = {&stuck.list}, .signals = {signaled}});
  CHECK_FALSE(queue.wait({&signaled, 1}, {.timeout_ns = 0}));
  CHECK_FALSE(queue.wait({&signaled, 1}, briefly));
  release = true;
  CHECK(queue.wait({&signaled, 1}));
}

TEST_CASE("a waiter never takes on a batch that could outlast its wait") {
  Queue queue(two_threads);
  for (int repeat = 0; repeat < 200; ++repeat) {
    Counter first = 0;
    Counter second = 0;
    Counter host = 0;
    queue.submit({.signals = {{&first}}});
    queue.submit({.waits = {{&host}}, .signals = {{&second}, {&first, 2}}});
    const Point either[] = {{&second}, {&first}};
    repeat % 2 ? queue.wait(either, {.any = true}) : queue.wait({&either[1], 1});
    CHECK(second == 0);
    queue.signal({&host});
    queue.wait_idle();
    CHECK(second == 1);
  }
}

TEST_CASE("an idle queue, and one that waits for the host, use no processor time") {
  Counter host = 0;
  Queue queue(two_threads);
  const auto busy_milliseconds = [] {
    const std::clock_t start = std::clock();
    std::this_thread::sleep_for(200ms);
    return (std::clock() - start) * 1000 / CLOCKS_PER_SEC;
  };
  CHECK(busy_milliseconds() < 20);
  queue.submit({.waits = {{&host}}});
  CHECK(busy_milliseconds() < 20);
}

TEST_CASE("a command that throws loses the queue, and every later call gives the cause") {
  const Action faulty([] { throw std::runtime_error("a fault in the shader"); });
  Counter fence = 0;
  Queue queue(two_threads);
  queue.submit({.lists = {&faulty.list}, .signals = {{&fence}}});
  CHECK_THROWS_WITH_AS(queue.wait_for({&fence}), "a fault in the shader", QueueLost);
  CHECK_THROWS_WITH_AS(queue.wait_idle(), "a fault in the shader", QueueLost);
  CHECK_THROWS_AS(queue.submit({}), QueueLost);
  CHECK(fence == 0);
}

}  // namespace
}  // namespace scoria::engine
