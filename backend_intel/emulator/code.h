// A program's steps in blocks, and the loop that runs a thread through them.
#pragma once

#include <string>
#include <tuple>
#include <vector>

#include "backend_intel/emulator/action.h"
#include "backend_intel/emulator/emulator.h"
#include "codegen/path_automaton.h"

namespace scoria::intel {

// Only its last step can branch, wait or end the thread, and only its first can depend on a0.
struct Block {
  uint32_t first = 0;
  uint32_t end = 0;
  std::vector<Action> actions;
};

// The way into a block.
struct Entry {
  uint32_t step = 0;
  bool depends_on_a0 = false;
  Resolution resolution;

  bool operator==(const Entry& other) const {
    return step == other.step && (!depends_on_a0 || resolution == other.resolution);
  }
};

// A block that has passed the checks, and the scoreboard at its end.
struct Passed {
  const Block* block = nullptr;
  Resolution resolution;
  Scoreboard scoreboard;
  SendPlan send;  // What the resolution implies, if the block starts with a send.

  bool operator<(const Passed& other) const {
    return std::tie(block, resolution, scoreboard) < std::tie(other.block, other.resolution, other.scoreboard);
  }
};

using Paths = codegen::PathAutomaton<Passed, Entry>;

// What a thread has run.
struct Trail {
  const Paths::Path* path = nullptr;  // Null at first.
  Paths::Path spare;
};

// Workers share it.
class Code {
 public:
  Code(std::span<const uint64_t> words, const ProgramInfo& info);

  // Until the thread ends or waits at a barrier. Throws Fault.
  void run(Thread& thread, Trail& trail);
  [[noreturn]] void report(Rule rule, uint32_t step, std::string_view cause) const;

 private:
  const Paths::Path& enter_resolved(Thread& thread, const Paths::Path& from, Paths::Path& spare);
  Passed pass(const Passed& from, const Entry& entry) const;
  void run_actions(Thread& thread, std::span<const Action> actions) const;
  void run_traced(Thread& thread, const Block& block) const;

  std::string name_;
  std::vector<Step> steps_;
  std::vector<Block> blocks_;
  std::vector<uint8_t> depends_on_a0_;  // For each step. They are too large to touch for this.
  Paths paths_;
};

}  // namespace scoria::intel
