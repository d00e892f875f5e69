// The worker pool, and the dispatches and transfers that it shares out.
#include <doctest/doctest.h>
#include <xmmintrin.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <latch>
#include <mutex>
#include <numeric>
#include <set>
#include <stdexcept>

#include "engine/transfer/buffers.h"
#include "engine/worker_pool.h"
#include "tests/engine/fake_executable.h"

namespace scoria::engine {
namespace {

using namespace std::chrono_literals;

bool all_once(const std::vector<std::atomic<int>>& counts) {
  return std::ranges::all_of(counts, [](const auto& count) { return count == 1; });
}

// Calls `check` on every thread of the pool: none can leave its item until all have one.
void on_every_thread(WorkerPool& pool, const std::function<void()>& check) {
  std::latch all_here(pool.thread_count());
  std::mutex mutex;
  pool.share({0, pool.thread_count()}, [&](ItemRange, Worker&) {
    all_here.arrive_and_wait();
    const std::lock_guard lock(mutex);
    check();
  });
}

TEST_CASE("every item is run once, whatever the thread count") {
  for (const unsigned threads : {1, 2, 7}) {
    WorkerPool pool({.count = threads, .spin = 20us});
    for (const uint64_t count : {0, 1, 2, 6, 7, 8, 1000, 100'003}) {
      std::vector<std::atomic<int>> runs(count);
      pool.share({5, 5 + count}, [&](ItemRange items, Worker&) {
        for (uint64_t item = items.begin; item < items.end; ++item) ++runs.at(item - 5);
      });
      CHECK(all_once(runs));
    }
  }
}

TEST_CASE("a pool of N has N threads that compute, and the caller is one") {
  WorkerPool pool({.count = 3});
  std::set<std::thread::id> threads;
  on_every_thread(pool, [&] { threads.insert(std::this_thread::get_id()); });
  CHECK(threads.size() == 3);
  CHECK(threads.contains(std::this_thread::get_id()));
}

TEST_CASE("workers block signals and do not inherit the creator's float state") {
  const unsigned saved = _mm_getcsr();
  _mm_setcsr(_MM_MASK_MASK | _MM_ROUND_UP | _MM_FLUSH_ZERO_ON);
  WorkerPool pool({.count = 3});
  _mm_setcsr(saved);

  const std::thread::id caller = std::this_thread::get_id();
  on_every_thread(pool, [&] {
    sigset_t blocked;
    pthread_sigmask(SIG_SETMASK, nullptr, &blocked);
    CHECK((sigismember(&blocked, SIGINT) == 1) == (std::this_thread::get_id() != caller));
    CHECK((_mm_getcsr() & ~_MM_EXCEPT_MASK) == _MM_MASK_MASK);
  });
}

TEST_CASE("a million items go out in few chunks") {
  WorkerPool pool({.count = 2});
  std::atomic<int> chunks = 0;
  pool.share({0, 1'000'000}, [&](ItemRange, Worker&) { ++chunks; });
  CHECK(chunks < 500);
}

TEST_CASE("a thread that is stuck in one chunk leaves the rest of its slice to the others") {
  WorkerPool pool({.count = 2});
  constexpr uint64_t count = 3200;
  std::atomic<uint64_t> done = 0;
  uint64_t stuck_with = 0;
  pool.share({0, count}, [&](ItemRange items, Worker&) {
    if (items.begin == 0) {
      stuck_with = items.size();
      while (done != count - items.size()) std::this_thread::sleep_for(1ms);
    }
    done += items.size();
  });
  CHECK(stuck_with <= count / 32);
}

TEST_CASE("an exception on any thread reaches the caller, and the pool stays usable") {
  WorkerPool pool({.count = 2});
  const std::thread::id caller = std::this_thread::get_id();
  const auto throw_on_worker = [&] {
    if (std::this_thread::get_id() != caller) throw std::runtime_error("bad item");
  };
  CHECK_THROWS_WITH(on_every_thread(pool, throw_on_worker), "bad item");
  int threads = 0;
  on_every_thread(pool, [&] { ++threads; });
  CHECK(threads == 2);
}

TEST_CASE("a dispatch runs each workgroup of its grid once, from the base") {
  WorkerPool pool({.count = 3});
  for (const WorkgroupId size : {WorkgroupId{1, 1, 1}, {1, 9, 4}, {37, 5, 3}, {1000, 1, 1}, {4, 0, 4}}) {
    std::vector<std::atomic<int>> runs(size[0] * size[1] * size[2]);
    Kernel kernel = fake_kernel([&](WorkgroupId id, std::byte*) {
      if (id[0] - 10 >= size[0] || id[1] - 20 >= size[1]) throw std::out_of_range("outside the grid");
      ++runs.at(((id[2] - 30) * size[1] + id[1] - 20) * size[0] + id[0] - 10);
    });
    // Later runs have an estimate of the cost, and so begin on one thread.
    for (int repeat = 0; repeat < 10; ++repeat) {
      std::ranges::fill(runs, 0);
      kernel.dispatch({.num_workgroups = size, .base_workgroup = {10, 20, 30}}, pool);
      CHECK(all_once(runs));
    }
  }
}

TEST_CASE("a kernel that was brief is still shared when it turns out long") {
  WorkerPool pool({.count = 2});
  bool is_long = false;
  std::latch both_here(2);
  std::atomic<int> runs = 0;
  Kernel kernel = fake_kernel([&](WorkgroupId id, std::byte*) {
    if (!is_long) return;
    ++runs;
    // The last two end only if two threads run them.
    id[0] == 0 ? std::this_thread::sleep_for(1ms) : both_here.arrive_and_wait();
  });
  for (int repeat = 0; repeat < 50; ++repeat) kernel.dispatch({.num_workgroups = {1, 1, 1}}, pool);
  is_long = true;
  kernel.dispatch({.num_workgroups = {3, 1, 1}}, pool);
  CHECK(runs == 3);
}

TEST_CASE("each thread has aligned scratch memory of its own, which grows") {
  WorkerPool pool({.count = 3});
  for (const size_t size : {100, 100'000, 3'000'000}) {
    std::latch all_written(3);
    std::atomic<int> intact = 0;
    const auto body = [&](WorkgroupId id, std::byte* scratch) {
      std::memset(scratch, static_cast<int>(id[0]), size);
      all_written.arrive_and_wait();
      const bool aligned = reinterpret_cast<uintptr_t>(scratch) % codegen::scratch_alignment == 0;
      intact += aligned && scratch[0] == std::byte(id[0]) && scratch[size - 1] == std::byte(id[0]);
    };
    fake_kernel(body, size).dispatch({.num_workgroups = {3, 1, 1}}, pool);
    CHECK(intact == 3);
  }
}

TEST_CASE("copies and fills of any size touch exactly their range") {
  WorkerPool pool({.count = 3});
  for (const size_t words : {1, 1000, 65'536, 131'072, 400'001}) {
    std::vector<uint32_t> source(words);
    std::iota(source.begin(), source.end(), 1);
    std::vector<uint32_t> memory(words + 2);
    const std::span<uint32_t> range = std::span(memory).subspan(1, words);

    copy_memory(std::as_writable_bytes(range), std::as_bytes(std::span(source)).data(), pool);
    CHECK(std::ranges::equal(range, source));
    fill_memory(range, 0xDEADBEEF, pool);
    CHECK(static_cast<size_t>(std::ranges::count(range, 0xDEADBEEF)) == words);
    CHECK(memory.front() == 0);
    CHECK(memory.back() == 0);
  }
}

}  // namespace
}  // namespace scoria::engine
