#include "engine/worker_pool.h"

#include <algorithm>
#include <exception>

#include "support/bits.h"

namespace scoria::engine {

struct WorkerPool::Job {
  const Task& task;
  std::atomic<bool> failed = false;
  std::exception_ptr failure;  // Written by the thread that set `failed`.
};

WorkerPool::WorkerPool(const ThreadOptions& options) : spin_(options.spin), seats_(options.count) {
  threads_.reserve(options.count - 1);
  try {
    for (unsigned seat = 1; seat < options.count; ++seat) {
      seats_[seat].worker.number = seat;
      threads_.push_back(start_thread("scoria-worker", [this, seat] { serve(seat); }));
    }
  } catch (...) {
    stop();
    throw;
  }
}

WorkerPool::~WorkerPool() { stop(); }

void WorkerPool::stop() {
  stopping_ = true;
  posted_.notify();
  for (std::thread& thread : threads_) thread.join();
}

void WorkerPool::share(ItemRange items, const Task& task) {
  if (items.size() == 0) return;
  if (items.size() == 1 || threads_.empty()) return task(items, caller());

  const uint64_t slice = divide_up(items.size(), seats_.size());
  for (Seat& seat : seats_) {
    seat.next = items.begin;
    seat.end = items.begin += std::min(slice, items.size());
  }
  Job job{.task = task};
  job_ = &job;
  ++jobs_posted_;
  posted_.notify();
  work_on(job, 0);

  // A thread counts itself in before it reads job_, so it is either waited for here or finds no job.
  job_ = nullptr;
  left_.wait([this] { return threads_in_job_ == 0; }, spin_);
  if (job.failed) std::rethrow_exception(job.failure);
}

void WorkerPool::serve(unsigned seat) {
  uint64_t jobs_seen = 0;
  while (true) {
    posted_.wait([&] { return stopping_ || jobs_posted_ != jobs_seen; }, spin_);
    if (stopping_) return;
    jobs_seen = jobs_posted_;
    ++threads_in_job_;
    if (Job* job = job_) work_on(*job, seat);
    if (--threads_in_job_ == 0) left_.notify();
  }
}

void WorkerPool::work_on(Job& job, unsigned seat) {
  try {
    for (size_t step = 0; step < seats_.size(); ++step) {
      Seat& owner = seats_[(seat + step) % seats_.size()];
      for (ItemRange chunk = owner.take_chunk(); chunk.size() != 0 && !job.failed; chunk = owner.take_chunk()) {
        job.task(chunk, seats_[seat].worker);
      }
    }
  } catch (...) {
    if (!job.failed.exchange(true)) job.failure = std::current_exception();
  }
}

ItemRange WorkerPool::Seat::take_chunk() {
  constexpr uint64_t fraction_of_rest = 16;
  ItemRange chunk{.begin = next};
  do {
    chunk.end = chunk.begin + divide_up(end - chunk.begin, fraction_of_rest);
  } while (chunk.size() != 0 && !next.compare_exchange_weak(chunk.begin, chunk.end));
  return chunk;
}

}  // namespace scoria::engine
