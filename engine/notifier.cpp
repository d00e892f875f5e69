#include "engine/notifier.h"

#include <linux/futex.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <xmmintrin.h>

#include <climits>
#include <ctime>

namespace scoria::engine {
namespace {

timespec to_timespec(Clock::duration duration) {
  const auto seconds = std::chrono::duration_cast<std::chrono::seconds>(duration);
  return {.tv_sec = seconds.count(), .tv_nsec = std::chrono::nanoseconds(duration - seconds).count()};
}

}  // namespace

void Notifier::notify() {
  core_of_last_notifier_.store(sched_getcpu(), std::memory_order_relaxed);
  ++epoch_;
  if (sleepers_ != 0) syscall(SYS_futex, &epoch_, FUTEX_WAKE_PRIVATE, INT_MAX);
}

// A thread that shares its core with the notifier, as on a busy machine, would only keep it from running.
Clock::time_point Notifier::end_of_spin(Clock::duration spin) const {
  return core_of_last_notifier_ == sched_getcpu() ? Clock::time_point::min() : Clock::now() + spin;
}

// This is a futex and not std::atomic::wait, which has no deadline.
bool Notifier::wait_for_change(uint32_t seen, Clock::time_point spin_end, Clock::time_point deadline) {
  while (epoch_ == seen) {
    const Clock::time_point now = Clock::now();
    if (now >= deadline) return false;
    if (now < spin_end) {
      _mm_pause();
      continue;
    }
    const timespec timeout = to_timespec(deadline - now);
    ++sleepers_;
    syscall(SYS_futex, &epoch_, FUTEX_WAIT_PRIVATE, seen, deadline == no_deadline ? nullptr : &timeout);
    --sleepers_;
  }
  return true;
}

}  // namespace scoria::engine
