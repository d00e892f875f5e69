// Masks and branches. The hardware has no stack of masks: each channel has an instruction pointer of its own, and is
// enabled while that is the thread's.
#include <bit>
#include <utility>

#include "backend_intel/emulator/action.h"
#include "support/bits.h"

namespace scoria::intel {
namespace {

uint32_t lanes_of(uint32_t channels, const Instruction& instruction) {
  return channels >> instruction.first_channel & bit_mask(instruction.size);
}

// A bit for each channel.
uint32_t predicate_channels(const Thread& thread, const Instruction& instruction) {
  const auto flag = [&](unsigned offset) { return thread.get<uint32_t>(offset) >> instruction.flag % 2 * 16; };
  const uint32_t own = flag(instruction.flag < 2 ? place::f0 : place::f1);
  if (instruction.predicate == Predicate::normal) return own;
  if (instruction.predicate == Predicate::anyv) return flag(place::f0) | flag(place::f1);
  if (instruction.predicate == Predicate::allv) return flag(place::f0) & flag(place::f1);
  const unsigned index = static_cast<unsigned>(instruction.predicate) - static_cast<unsigned>(Predicate::any2h);
  const unsigned width = 2U << index / 2;
  uint32_t channels = 0;
  for (unsigned first = 0; first < max_lanes; first += width) {
    const uint32_t group = bit_mask(width) << first;
    if (index % 2 == 0 ? (own & group) != 0 : (own & group) == group) channels |= group;
  }
  return channels;
}

inline void park(Thread& thread, uint32_t channels, uint32_t step) {
  if (channels == 0) return;
  thread.enabled &= ~channels;
  unsigned at = thread.nearest_stop;
  while (thread.stops[at].step < step) --at;
  if (thread.stops[at].step == step) {
    thread.stops[at].channels |= channels;
    return;
  }
  Thread::Stop stop{step, channels};
  for (++thread.nearest_stop; at < thread.nearest_stop; ++at) std::swap(stop, thread.stops[at + 1]);
}

inline void jump(Thread& thread, uint32_t target) {
  const Thread::Stop& stop = thread.stops[thread.nearest_stop];
  if (stop.step < target)
    broken(Rule::control_flow, "it jumps over the place where channel {} waits", std::countr_zero(stop.channels));
  thread.next = target;
}

// The enabled channels whose predicate holds. A branch of one lane decides for them all.
[[gnu::always_inline]] inline uint32_t chosen_channels(const Thread& thread, const Action& action) {
  const LaneMask& mask = action.mask;
  const Instruction& instruction = action.step->instruction;
  const uint32_t lanes = instruction.predicate == Predicate::none     ? mask.all
                         : instruction.predicate == Predicate::normal ? mask.predicate(thread) & mask.all
                                                                      : predicate_lanes(thread, instruction);
  if (mask.all == 1) return lanes != 0 ? thread.enabled : 0;
  if ((thread.enabled & ~(mask.all << mask.first_channel)) != 0) {
    broken(Rule::control_flow, "it leaves out some of the enabled channels, {:#x}", thread.enabled);
  }
  return lanes << mask.first_channel & thread.enabled;
}

template <Opcode opcode>
void branch(Thread& thread, const Action& action) {
  const Step& step = *action.step;
  const uint32_t chosen = chosen_channels(thread, action);
  const bool is_while = opcode == Opcode::while_;
  if ((is_while || (opcode == Opcode::goto_ && step.instruction.branch_control)) && chosen != 0) {
    park(thread, thread.enabled & ~chosen, thread.next);
    return jump(thread, is_while ? step.jip : step.uip);
  }
  switch (opcode) {
    case Opcode::while_: return;
    case Opcode::if_: park(thread, thread.enabled & ~chosen, step.jip); break;
    case Opcode::else_: park(thread, thread.enabled, step.jip); break;
    case Opcode::break_: park(thread, chosen, step.uip + 1); break;
    case Opcode::goto_: park(thread, chosen, step.uip); break;
    default: break;
  }
  thread.rejoin();
  if (thread.enabled == 0) jump(thread, step.jip);
}

void jump_if_first_lane(Thread& thread, const Action& action) {
  if ((predicate_lanes(thread, action.step->instruction) & 1) != 0) jump(thread, action.step->jip);
}

}  // namespace

uint32_t predicate_lanes(const Thread& thread, const Instruction& instruction) {
  if (instruction.predicate == Predicate::none) return lanes_of(~0U, instruction);
  const uint32_t channels = predicate_channels(thread, instruction);
  return lanes_of(instruction.invert_predicate ? ~channels : channels, instruction);
}

uint32_t running_lanes(const Thread& thread, const Instruction& instruction) {
  const uint32_t lanes = lanes_of(instruction.no_mask ? ~0U : thread.enabled, instruction);
  // The predicate of a sel chooses a source.
  return instruction.opcode == Opcode::sel ? lanes : lanes & predicate_lanes(thread, instruction);
}

Handler branch_handler(const Instruction& instruction) {
  switch (instruction.opcode) {
    case Opcode::jmpi: return jump_if_first_lane;
    case Opcode::if_: return branch<Opcode::if_>;
    case Opcode::else_: return branch<Opcode::else_>;
    case Opcode::while_: return branch<Opcode::while_>;
    case Opcode::break_: return branch<Opcode::break_>;
    case Opcode::endif:
    case Opcode::join: return branch<Opcode::join>;
    default: return branch<Opcode::goto_>;  // cont and halt differ only in what their UIP is.
  }
}

}  // namespace scoria::intel
