// An instruction with everything worked out that does not depend on a thread.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "backend_intel/emulator/rules.h"
#include "backend_intel/emulator/scoreboard.h"
#include "backend_intel/emulator/thread.h"
#include "backend_intel/isa/messages.h"

namespace scoria::intel {

// What a send's descriptors say.
struct SendPlan {
  uint32_t descriptor = 0;
  MessageLengths lengths;
  std::optional<DataMessage> data;
};

struct Step {
  std::optional<Fault> fault;  // What a thread meets here, in place of an instruction.
  bool is_decoded = false;
  bool depends_on_a0 = false;  // It needs resolve() each time.
  bool copies_bits = false;    // A mov or sel that converts nothing, and so keeps NaNs and denormals.
  bool is_target = false;      // It is the target of a branch.
  Instruction instruction;
  Uses uses;  // Without what depends on a0.
  Lanes destination;
  Lanes accumulator;  // The implicit one.
  std::array<Lanes, 3> sources;
  SendPlan send;
  uint32_t jip = 0;  // Steps.
  uint32_t uip = 0;
};

// The last step is a fault, for a thread that runs off the end.
std::vector<Step> plan_steps(std::span<const uint64_t> code);

// All that the checks need of a0: the registers that indirect operands reach, or a send's descriptors.
struct Resolution {
  RegisterSet read;
  RegisterSet written;
  uint32_t descriptor = 0;
  uint32_t extended = 0;  // Only its length.

  auto operator<=>(const Resolution&) const = default;
};

inline uint32_t extended_descriptor(const Thread& thread, const Send& send) {
  return send.extended_in_a0 ? thread.get<uint32_t>(place::a0 + 4 * send.extended_dword) : send.extended;
}

// It leaves indirect operands' lanes in the thread's group.
Resolution resolve(const Step& step, const Thread& thread);

// send.cpp: checks the descriptors against the instruction, and adds the registers that they imply to `uses`.
SendPlan plan_send(const Instruction& instruction, uint32_t descriptor, uint32_t extended, Uses& uses);

// flow.cpp: the lanes that an instruction's predicate enables, and those that it runs on.
uint32_t predicate_lanes(const Thread& thread, const Instruction& instruction);
uint32_t running_lanes(const Thread& thread, const Instruction& instruction);

}  // namespace scoria::intel
