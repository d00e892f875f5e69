// Runs batches of commands, one after another, and lets threads wait for what they signal.
//
// The queue has a thread, but waking it costs more than a small batch does. So a thread that waits takes its place
// whenever that cannot make the wait longer: when there is no timeout, and the wait cannot end before the batch does.
#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include "engine/counter.h"
#include "engine/emulation/host.h"
#include "engine/notifier.h"
#include "engine/routines.h"
#include "engine/textures/texture_unit.h"
#include "engine/time_limit.h"
#include "engine/worker_pool.h"

namespace scoria::engine {

class CommandList;
class Rasterizer;

// A command failed, for the reason given. The queue runs nothing more.
class QueueLost : public std::runtime_error {
 public:
  using runtime_error::runtime_error;
};

struct Batch {
  std::vector<Point> waits;
  std::vector<const CommandList*> lists;
  std::vector<Point> signals;
  std::function<void()> host_work = {};  // If set, it runs after the lists and before the signals.
};

// Programs spell "forever" as any of several huge numbers.
Clock::time_point deadline_after(uint64_t timeout_ns);

struct WaitOptions {
  uint64_t timeout_ns = UINT64_MAX;
  bool any = false;  // One of the points is enough.
};

// Any thread may call any member. Those that submit, wait or poll throw QueueLost once the queue is lost.
class Queue {
 public:
  explicit Queue(const ThreadOptions& options, Routines::Compiler compiler = {},
                 std::optional<Seconds> time_limit = {});
  // Drops the batches that have not begun, and one that is waiting.
  ~Queue();

  Routines& routines() { return routines_; }
  // Only for the commands that are running. It is made when first needed.
  Rasterizer& rasterizer();
  TextureUnit& texture_unit() { return texture_unit_; }
  EmulationHost& emulation_host() { return emulation_host_; }
  std::optional<TimeLimit>& time_limit() { return time_limit_; }

  // Never blocks.
  void submit(Batch batch);
  void signal(Point point);
  // Returns false if the time ran out.
  bool wait(std::span<const Point> points, const WaitOptions& options = {});
  void wait_for(Point point) { wait({&point, 1}); }
  void wait_idle();
  // For those who look at counters without waiting. One that spins on them gives up its core, which a worker may need.
  void poll();
  // Whoever has seen one of a batch's signals may destroy the counters of the others, after calling this.
  void finish_signalling() const;
  void throw_if_lost() const;

 private:
  void serve();
  uint64_t first_batch_needed(std::span<const Point> points) const;
  bool run_next(std::unique_lock<std::mutex> lock);
  void run(const Batch& batch);
  void lose(const char* cause);

  Clock::duration spin_;
  std::optional<TimeLimit> time_limit_;
  Routines routines_;
  TextureUnit texture_unit_{routines_, [this](const char* cause) { lose(cause); }};
  EmulationHost emulation_host_{texture_unit_, time_limit_ ? &time_limit_->has_expired() : nullptr};
  WorkerPool workers_;
  std::unique_ptr<Rasterizer> rasterizer_;

  mutable std::mutex mutex_;
  std::deque<Batch> batches_;
  uint64_t submitted_ = 0;
  std::string cause_of_loss_;

  Counter finished_ = 0;
  std::atomic<bool> running_ = false;    // Some thread is in run().
  std::atomic<bool> unclaimed_ = false;  // There is a batch, and nobody is running one.
  std::atomic<bool> lost_ = false;
  std::atomic<uint64_t> polls_since_submit_ = 0;
  Notifier work_;      // For the queue's thread.
  Notifier progress_;  // For those who wait for counters.
  std::thread thread_;
};

}  // namespace scoria::engine
