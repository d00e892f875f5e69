// The one synchronisation primitive. A timeline semaphore is a counter; fences, events and the availability of
// queries are counters that hold 0 or 1. Threads wait for them, and raise them, through the Queue.
#pragma once

#include <atomic>
#include <cstdint>

namespace scoria::engine {

using Counter = std::atomic<uint64_t>;

// A value for a counter to reach.
struct Point {
  Counter* counter = nullptr;
  uint64_t value = 1;

  bool reached() const { return *counter >= value; }
};

}  // namespace scoria::engine
