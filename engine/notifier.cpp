#include "engine/notifier.h"

#include <linux/futex.h>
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
  ++epoch_;
  if (sleepers_ != 0) syscall(SYS_futex, &epoch_, FUTEX_WAKE_PRIVATE, INT_MAX);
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
