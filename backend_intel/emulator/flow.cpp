// Masks and branches. The hardware has no stack of masks: each channel has an instruction pointer of its own, and is
// enabled while that is the thread's.
#include <bit>

#include "backend_intel/emulator/step.h"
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

void park(Thread& thread, uint32_t channels, uint32_t step) {
  thread.enabled &= ~channels;
  thread.waiting |= channels;
  for (; channels != 0; channels &= channels - 1) thread.waits_at[std::countr_zero(channels)] = step;
}

void jump(Thread& thread, uint32_t target) {
  for (uint32_t rest = thread.waiting; rest != 0; rest &= rest - 1) {
    const int channel = std::countr_zero(rest);
    if (thread.waits_at[channel] >= thread.next && thread.waits_at[channel] < target) {
      broken(Rule::control_flow, "it jumps over the place where channel {} waits", channel);
    }
  }
  if (target != thread.next) thread.scoreboard.jumped();
  thread.next = target;
}

// The enabled channels whose predicate holds. A branch of one lane decides for them all.
uint32_t chosen_channels(const Thread& thread, const Instruction& instruction) {
  const uint32_t lanes = predicate_lanes(thread, instruction);
  if (instruction.size == 1) return lanes != 0 ? thread.enabled : 0;
  if ((thread.enabled & ~(bit_mask(instruction.size) << instruction.first_channel)) != 0) {
    broken(Rule::control_flow, "it leaves out some of the enabled channels, {:#x}", thread.enabled);
  }
  return lanes << instruction.first_channel & thread.enabled;
}

}  // namespace

uint32_t enabled_lanes(const Thread& thread, const Instruction& instruction) {
  return lanes_of(instruction.no_mask ? ~0U : thread.enabled, instruction);
}

uint32_t predicate_lanes(const Thread& thread, const Instruction& instruction) {
  if (instruction.predicate == Predicate::none) return lanes_of(~0U, instruction);
  const uint32_t channels = predicate_channels(thread, instruction);
  return lanes_of(instruction.invert_predicate ? ~channels : channels, instruction);
}

void rejoin(Thread& thread) {
  for (uint32_t rest = thread.waiting; rest != 0; rest &= rest - 1) {
    const int channel = std::countr_zero(rest);
    if (thread.waits_at[channel] == thread.next) thread.enabled |= 1U << channel;
  }
  thread.waiting &= ~thread.enabled;
}

void run_branch(Thread& thread, const Step& step) {
  const Instruction& instruction = step.instruction;
  if (instruction.opcode == Opcode::jmpi) {
    if ((predicate_lanes(thread, instruction) & 1) != 0) jump(thread, step.jip);
    return;
  }
  const uint32_t chosen = chosen_channels(thread, instruction);
  const bool is_while = instruction.opcode == Opcode::while_;
  if ((is_while || instruction.branch_control) && chosen != 0) {
    park(thread, thread.enabled & ~chosen, thread.next);
    return jump(thread, is_while ? step.jip : step.uip);
  }
  switch (instruction.opcode) {
    case Opcode::while_: return;
    case Opcode::if_: park(thread, thread.enabled & ~chosen, step.jip); break;
    case Opcode::else_: park(thread, thread.enabled, step.jip); break;
    case Opcode::break_: park(thread, chosen, step.uip + 1); break;
    case Opcode::cont:
    case Opcode::halt:
    case Opcode::goto_: park(thread, chosen, step.uip); break;
    default: break;
  }
  rejoin(thread);
  if (thread.enabled == 0) jump(thread, step.jip);
}

}  // namespace scoria::intel
