// An instruction with everything worked out that does not depend on a thread, and the units that run one.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "backend_intel/emulator/rules.h"
#include "backend_intel/emulator/thread.h"
#include "backend_intel/isa/messages.h"

namespace scoria::intel {

// Where an ALU operand's lanes are.
struct Lanes {
  Type type = Type::ud;  // Never a packed vector.
  bool is_constant = false;
  bool is_packed = false;  // Each lane follows the one before.
  // The bits of a constant, or else byte offsets into the thread's registers.
  std::array<uint32_t, max_lanes> values{};
};

// What a send's descriptors say.
struct SendPlan {
  uint32_t descriptor = 0;
  uint32_t extended = 0;
  MessageLengths lengths;
  std::optional<DataMessage> data;
};

struct Step {
  std::optional<Fault> fault;  // What a thread meets here, in place of an instruction.
  bool is_decoded = false;
  bool depends_on_a0 = false;  // It needs resolve() each time.
  bool copies_bits = false;    // A mov or sel that converts nothing, and so keeps NaNs and denormals.
  bool may_rejoin = false;     // Channels can wait only at a branch's target, or just after a branch.
  Instruction instruction;
  Uses uses;
  Lanes destination;
  Lanes accumulator;  // The implicit one.
  std::array<Lanes, 3> sources;
  SendPlan send;
  uint32_t jip = 0;  // Steps.
  uint32_t uip = 0;
};

// The last step is a fault, for a thread that runs off the end.
std::vector<Step> plan_steps(std::span<const uint64_t> code);

// The step for the addresses or descriptors that a0 now holds. `lanes` has a bit for each lane that will run.
Step resolve(const Step& step, const Thread& thread, uint32_t lanes);

// flow.cpp: the lanes that the execution mask enables, and those that the predicate does.
uint32_t enabled_lanes(const Thread& thread, const Instruction& instruction);
uint32_t predicate_lanes(const Thread& thread, const Instruction& instruction);
// Enables the channels that wait at the thread's next step.
void rejoin(Thread& thread);

// The thread's `next` is already the step after this one.
void run_branch(Thread& thread, const Step& step);
void run_alu(Thread& thread, const Step& step, uint32_t lanes);
void run_send(Thread& thread, GroupState& group, const Step& step, uint32_t lanes);

// send.cpp: checks the descriptors against the instruction, and adds the registers that they imply to the step's uses.
void plan_send(Step& step, uint32_t descriptor, uint32_t extended);
// data_port.cpp
void access_data(GroupState& group, const DataMessage& data, const Message& message);

}  // namespace scoria::intel
