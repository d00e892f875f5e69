// Lets threads wait for a condition on atomic variables. Waking a sleeping thread takes tens of microseconds, so a
// waiter may spin for about that long before it sleeps.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>

namespace scoria::engine {

using Clock = std::chrono::steady_clock;
inline constexpr Clock::time_point no_deadline = Clock::time_point::max();

class Notifier {
 public:
  // Call it after changing what a condition reads. It enters the kernel only if a thread sleeps.
  void notify();

  // Returns whether the condition held by the deadline.
  template <typename Condition>
  bool wait(const Condition& condition, Clock::duration spin, Clock::time_point deadline = no_deadline) {
    const Clock::time_point spin_end = end_of_spin(spin);
    while (true) {
      const uint32_t seen = epoch_;
      if (condition()) return true;
      if (!wait_for_change(seen, spin_end, deadline)) return false;
    }
  }

 private:
  Clock::time_point end_of_spin(Clock::duration spin) const;
  bool wait_for_change(uint32_t seen, Clock::time_point spin_end, Clock::time_point deadline);

  std::atomic<uint32_t> epoch_ = 0;
  std::atomic<uint32_t> sleepers_ = 0;
  std::atomic<int> core_of_last_notifier_ = -1;
};

}  // namespace scoria::engine
