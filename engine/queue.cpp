#include "engine/queue.h"

#include <algorithm>
#include <new>
#include <utility>

#include "engine/execute.h"
#include "engine/raster/rasterizer.h"
#include "support/float_state.h"

namespace scoria::engine {

Clock::time_point deadline_after(uint64_t timeout_ns) {
  constexpr uint64_t forever_ns = std::chrono::nanoseconds(std::chrono::years(1)).count();
  return timeout_ns >= forever_ns ? no_deadline : Clock::now() + std::chrono::nanoseconds(timeout_ns);
}

Queue::Queue(const ThreadOptions& options, Routines::Compiler compiler, std::optional<Seconds> time_limit)
    : spin_(options.spin),
      time_limit_(time_limit),
      routines_(std::move(compiler)),
      workers_(options),
      thread_(start_thread("scoria-queue", [this] { serve(); })) {}

Queue::~Queue() {
  lose("");
  thread_.join();
}

Rasterizer& Queue::rasterizer() {
  if (!rasterizer_) rasterizer_ = std::make_unique<Rasterizer>(routines_, workers_);
  return *rasterizer_;
}

void Queue::submit(Batch batch) {
  throw_if_lost();
  {
    const std::lock_guard lock(mutex_);
    batch.signals.push_back({&finished_, submitted_ + 1});
    batches_.push_back(std::move(batch));
    ++submitted_;
    unclaimed_ = !running_;
  }
  polls_since_submit_ = 0;
  if (unclaimed_) work_.notify();
}

void Queue::signal(Point point) {
  *point.counter = point.value;
  progress_.notify();
}

bool Queue::wait(std::span<const Point> points, const WaitOptions& options) {
  if (options.timeout_ns == 0) poll();
  const Clock::time_point deadline = deadline_after(options.timeout_ns);
  if (deadline == no_deadline && (!options.any || points.size() == 1)) {
    for (uint64_t needed = 0; unclaimed_;) {
      std::unique_lock lock(mutex_);
      if (needed <= finished_) needed = first_batch_needed(points);
      if (needed == 0 || !run_next(std::move(lock))) break;
    }
  }
  const auto reached = [&] {
    return options.any ? std::ranges::any_of(points, &Point::reached) : std::ranges::all_of(points, &Point::reached);
  };
  const bool in_time = progress_.wait([&] { return lost_ || reached(); }, spin_, deadline);
  throw_if_lost();
  return in_time;
}

void Queue::wait_idle() {
  Point last{&finished_};
  {
    const std::lock_guard lock(mutex_);
    last.value = submitted_;
  }
  wait_for(last);
}

void Queue::poll() {
  constexpr uint64_t most_without_spinning = 16;
  throw_if_lost();
  if ((running_ || unclaimed_) && ++polls_since_submit_ > most_without_spinning) std::this_thread::yield();
}

void Queue::finish_signalling() const { const std::lock_guard lock(mutex_); }

void Queue::throw_if_lost() const {
  if (!lost_) return;
  const std::lock_guard lock(mutex_);
  throw QueueLost(cause_of_loss_);
}

// It spins only after running a batch itself. If a waiter took the batch, the waiter's workers need the core.
void Queue::serve() {
  bool ran = false;
  while (!lost_) {
    work_.wait([this] { return lost_ || unclaimed_; }, ran ? spin_ : Clock::duration::zero());
    ran = run_next(std::unique_lock(mutex_));
  }
}

// The number of the first batch that must run before one of the points is reached, or 0. That is one which signals
// the counter with no greater value, since nobody may raise a counter past a signal that is pending.
uint64_t Queue::first_batch_needed(std::span<const Point> points) const {
  const auto needed = std::ranges::find_if(batches_, [&](const Batch& batch) {
    return std::ranges::find_first_of(batch.signals, points, [](const Point& signal, const Point& awaited) {
             return signal.counter == awaited.counter && signal.value <= awaited.value;
           }) != batch.signals.end();
  });
  return needed == batches_.end() ? 0 : needed->signals.back().value;
}

// Returns false if there was no batch to claim.
bool Queue::run_next(std::unique_lock<std::mutex> lock) {
  if (!unclaimed_ || lost_) return false;
  const Batch batch = std::move(batches_.front());
  batches_.pop_front();
  running_ = true;
  unclaimed_ = false;
  lock.unlock();

  run(batch);

  lock.lock();
  running_ = false;
  unclaimed_ = !batches_.empty();
  lock.unlock();
  if (unclaimed_) work_.notify();
  return true;
}

void Queue::run(const Batch& batch) {
  const DefaultFloatState float_state;
  try {
    wait(batch.waits);
    if (time_limit_) time_limit_->start();
    for (const CommandList* list : batch.lists) execute(*list, *this, workers_);
    if (batch.host_work) batch.host_work();
    {
      const std::lock_guard lock(mutex_);
      for (const Point& point : batch.signals) *point.counter = point.value;
    }
    progress_.notify();
  } catch (const std::bad_alloc&) {
    lose("out of host memory");
  } catch (const std::exception& failure) {
    lose(failure.what());
  }
}

void Queue::lose(const char* cause) {
  {
    const std::lock_guard lock(mutex_);
    if (!lost_) cause_of_loss_ = cause;
    lost_ = true;
  }
  work_.notify();
  progress_.notify();
}

}  // namespace scoria::engine
