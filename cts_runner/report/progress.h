// Tells on stderr how a run is going. Any thread may call it.
#pragma once

#include <chrono>
#include <mutex>

#include "cts_runner/data/status.h"

namespace scoria::cts {

// A terminal gets one line that is redrawn. A log gets a new line now and then, less often as the run goes on.
class Progress {
 public:
  // `settled` counts the cases that need no running. They do not enter the estimate.
  Progress(size_t total, const StatusCounts& settled);
  ~Progress();

  void add(Status status);
  void print(std::string_view message);

  // Shows the counts and the estimate, if it is time to.
  void tick();

 private:
  using Clock = std::chrono::steady_clock;

  std::string status_line(Clock::duration elapsed) const;

  const size_t total_;
  const size_t settled_;
  const bool on_terminal_;
  const Clock::time_point start_ = Clock::now();
  std::mutex mutex_;
  StatusCounts counts_;
  Clock::duration next_log_line_;
};

}  // namespace scoria::cts
