// Makes the checks of waits and hazards cost one pointer's load for each block that a wave runs.
//
// A History depends only on the path taken, and soon forgets most of it. So the histories of a program form a small
// automaton, which is built as waves first take each of its edges. Only then are instructions checked.
#pragma once

#include <array>
#include <atomic>
#include <mutex>
#include <set>

#include "backend_amd/emulator/checks/history.h"

namespace scoria::amd::emulator {

// A block that has passed the checks, and the history at its end.
struct Path {
  uint32_t block = 0;
  History history;
  mutable std::array<std::atomic<const Path*>, 2> next{};

  Path() = default;
  Path(uint32_t block_index, History at_end) : block(block_index), history(std::move(at_end)) {}
  bool operator<(const Path& other) const {
    return block != other.block ? block < other.block : history < other.history;
  }
};

// Threads share it.
class Paths {
 public:
  explicit Paths(const Flow& flow) : flow_(flow) {}

  // What comes before the entry block, on edge 0.
  const Path& start() const { return start_; }

  // Throws a Fault if the next block breaks a rule. Once the automaton has reached its limit, a new state is not kept
  // but returned in `spare`, which the wave owns.
  const Path& follow(const Path& from, unsigned edge, Path& spare) {
    const Path* known = from.next[edge].load(std::memory_order_acquire);
    return known ? *known : explore(from, edge, spare);
  }

  void explore_all();

 private:
  const Path& explore(const Path& from, unsigned edge, Path& spare);

  const Flow& flow_;
  Path start_;
  std::mutex mutex_;
  std::set<Path> known_;
};

}  // namespace scoria::amd::emulator
