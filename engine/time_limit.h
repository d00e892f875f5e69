// SCORIA_TIME_LIMIT: how long the commands of one batch may run.
#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "codegen/executable.h"
#include "engine/notifier.h"

namespace scoria::engine {

using Seconds = std::chrono::duration<double>;

// Throws Error if the variable is malformed.
std::optional<Seconds> time_limit_from_environment();

// A thread watches the clock, and raises the flag that stops shaders.
class TimeLimit {
 public:
  using Name = std::function<std::string()>;

  explicit TimeLimit(Seconds limit);
  ~TimeLimit();

  // Starts the time afresh. No shader may be running.
  void start();
  const std::atomic<bool>& has_expired() const { return has_expired_; }
  // Throws Error, which names what was running, if the time is up. The first time, it also prints that.
  void check(const Name& running) const;
  // The same code, which is checked after each run. It must have been loaded to stop at has_expired().
  std::unique_ptr<codegen::Executable> watch(std::unique_ptr<codegen::Executable> code, Name name) const;

 private:
  void serve();

  const Seconds limit_;
  std::atomic<bool> has_expired_ = false;
  mutable std::atomic<bool> has_reported_ = false;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<Clock::time_point> deadline_;
  bool is_ending_ = false;
  std::thread thread_;
};

}  // namespace scoria::engine
