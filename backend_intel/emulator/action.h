// What a step is translated into: calls that have their operands' places ready.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "backend_intel/emulator/step.h"

namespace scoria::intel {

struct Action;
using Handler = void (*)(Thread& thread, const Action& action);

// A dword for each lane: row ^ scalar ^ constant. So one form, with no branch, reads a vector, a scalar or an
// immediate, and changes a sign or complements it.
struct Source {
  uint16_t row = place::zeros;
  uint16_t scalar = place::zeros;
  uint32_t constant = 0;
};

// The lanes that an action runs on. Its predicate is none or `normal`.
struct LaneMask {
  static constexpr uint64_t predicated = uint64_t{1} << 32;

  uint64_t needed = 0;  // The channels that must be enabled for it to run on all. With `predicated`, none suffice.
  uint32_t all = 0;
  uint8_t first_channel = 0;
  uint8_t flag = 0;  // From place::f0.
  uint8_t flag_shift = 0;
  int8_t inverted = 0;  // All ones, or none.

  static LaneMask of(const Instruction& instruction);

  bool is_full(const Thread& thread) const { return (thread.enabled & needed) == needed; }
  uint32_t predicate(const Thread& thread) const {
    return thread.get<uint32_t>(place::f0 + flag) >> flag_shift ^ inverted;
  }
  uint32_t lanes(const Thread& thread) const {
    const uint32_t enabled = all & ~((~thread.enabled & static_cast<uint32_t>(needed)) >> first_channel);
    return (needed & predicated) != 0 ? enabled & predicate(thread) : enabled;
  }
};

struct Action {
  Handler run = nullptr;
  const Step* step = nullptr;
  LaneMask mask;
  std::array<Source, 3> sources;
  uint16_t destination = place::null;
  const Lanes* region = nullptr;  // For those that gather or scatter.
};

// The steps must stay where they are.
void translate(const Step& step, bool uses_vectors, std::vector<Action>& actions);

// alu.cpp: runs any ALU instruction, a lane at a time. That defines them all; vector_alu.h has what runs most.
void run_by_lanes(Thread& thread, const Action& action);
// flow.cpp. The thread's `next` is already the step after the branch.
Handler branch_handler(const Instruction& instruction);
// send.cpp
void run_send(Thread& thread, const Action& action);
void wait_at_barrier(Thread& thread, const Action& action);
// untyped.cpp: nothing, for a send that has no quicker way.
std::optional<Action> untyped_action(const Step& step);

}  // namespace scoria::intel
