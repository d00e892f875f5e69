#include "cts_runner/report/progress.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

namespace scoria::cts {
namespace {

using namespace std::chrono_literals;

constexpr std::chrono::steady_clock::duration shortest_log_interval = 2s;
constexpr std::chrono::steady_clock::duration longest_log_interval = 60s;

constexpr const char* erase_line = "\r\x1b[K";
// A line that wrapped could not be erased.
constexpr const char* wrapping_off = "\x1b[?7l";
constexpr const char* wrapping_on = "\x1b[?7h";

bool stderr_is_terminal() {
  const char* type = std::getenv("TERM");
  return isatty(STDERR_FILENO) != 0 && type != nullptr && std::string_view(type) != "dumb";
}

std::string clock_time(std::chrono::duration<double> time) {
  const auto seconds = static_cast<uint64_t>(time.count());
  return fmt::format("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
}

}  // namespace

Progress::Progress(size_t total, const StatusCounts& settled)
    : total_(total),
      settled_(settled.total()),
      on_terminal_(stderr_is_terminal()),
      counts_(settled),
      next_log_line_(shortest_log_interval) {}

Progress::~Progress() {
  if (on_terminal_) std::fputs(erase_line, stderr);
}

void Progress::add(Status status) {
  const std::lock_guard lock(mutex_);
  counts_.add(status);
}

void Progress::print(std::string_view message) {
  const std::lock_guard lock(mutex_);
  fmt::print(stderr, "{}{}\n", on_terminal_ ? erase_line : "", message);
}

void Progress::tick() {
  const std::lock_guard lock(mutex_);
  const Clock::duration elapsed = Clock::now() - start_;
  if (on_terminal_) {
    fmt::print(stderr, "{}{}{}{}", erase_line, wrapping_off, status_line(elapsed), wrapping_on);
  } else if (elapsed >= next_log_line_) {
    fmt::print(stderr, "{}\n", status_line(elapsed));
    next_log_line_ = elapsed + std::clamp(elapsed / 2, shortest_log_interval, longest_log_interval);
  }
}

std::string Progress::status_line(Clock::duration elapsed) const {
  const size_t done = counts_.total();
  std::string estimate;
  if (done > settled_) {
    const double share_left = static_cast<double>(total_ - done) / static_cast<double>(done - settled_);
    estimate = fmt::format(", about {} left", clock_time(elapsed * share_left));
  }
  return fmt::format("{}/{} in {}{}. {}", done, total_, clock_time(elapsed), estimate, counts_.to_string());
}

}  // namespace scoria::cts
