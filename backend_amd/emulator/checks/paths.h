// Checks the waits and hazards of each path through a program, once.
#pragma once

#include "backend_amd/emulator/checks/history.h"
#include "codegen/path_automaton.h"

namespace scoria::amd::emulator {

// A block that has passed the checks, and the history at its end.
struct Passed {
  uint32_t block = 0;
  History history;

  bool operator<(const Passed& other) const {
    return block != other.block ? block < other.block : history < other.history;
  }
};

using Automaton = codegen::PathAutomaton<Passed, unsigned>;
using Path = Automaton::Path;

// Threads share it.
class Paths {
 public:
  explicit Paths(const Flow& flow) : flow_(flow), automaton_(flow.blocks.size()) {}

  // What comes before the entry block, on edge 0.
  const Path& start() const { return automaton_.start(); }

  // Throws a Fault if the next block breaks a rule. The wave owns `spare`.
  const Path& follow(const Path& from, unsigned edge, Path& spare) {
    return automaton_.follow(from, edge, spare, [&] { return pass(from, edge); });
  }

  void explore_all();

 private:
  Passed pass(const Path& from, unsigned edge) const;

  const Flow& flow_;
  Automaton automaton_;
};

}  // namespace scoria::amd::emulator
