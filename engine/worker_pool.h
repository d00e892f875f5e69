// Threads that share a range of independent items with the thread that calls them.
//
// Each thread starts on a contiguous slice of its own, which suits prefetchers and keeps a repeated job in the same
// caches, and then helps with the others' slices. Chunks shrink as a slice empties, so that uneven work ends together.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <thread>
#include <vector>

#include "engine/host_memory.h"
#include "engine/notifier.h"
#include "engine/threads.h"

namespace scoria::engine {

// What one thread keeps from job to job.
class Worker {
 public:
  // Its contents are arbitrary.
  std::byte* scratch(size_t size) { return scratch_.take<std::byte>(size); }

  unsigned number = 0;  // Below the pool's thread count.

 private:
  Scratch scratch_;
};

struct ItemRange {
  uint64_t begin = 0;
  uint64_t end = 0;

  uint64_t size() const { return end - begin; }
};

// One thread at a time may use a pool.
class WorkerPool {
 public:
  using Task = std::function<void(ItemRange, Worker&)>;

  explicit WorkerPool(const ThreadOptions& options);
  ~WorkerPool();

  unsigned thread_count() const { return seats_.size(); }
  Worker& caller() { return seats_.front().worker; }

  // Returns once the task has covered every item, and never waits for a thread that has yet to wake.
  // If the task throws, the items not yet begun are dropped and the exception is thrown here.
  void share(ItemRange items, const Task& task);

 private:
  struct Job;
  struct alignas(64) Seat {
    std::atomic<uint64_t> next = 0;  // The part of this thread's slice that nobody has taken.
    uint64_t end = 0;
    Worker worker;

    ItemRange take_chunk();
  };

  void serve(unsigned seat);
  void work_on(Job& job, unsigned seat);
  void stop();

  Clock::duration spin_;
  std::vector<Seat> seats_;  // The first is the caller's.
  std::vector<std::thread> threads_;
  std::atomic<Job*> job_ = nullptr;
  std::atomic<uint64_t> jobs_posted_ = 0;
  std::atomic<unsigned> threads_in_job_ = 0;
  std::atomic<bool> stopping_ = false;
  Notifier posted_;
  Notifier left_;
};

}  // namespace scoria::engine
