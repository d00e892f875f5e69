// The rules that the emulator enforces. The hardware checks almost none: it computes with stale or stray values, or
// hangs. They hold along the path that a thread takes, whatever its execution mask is.
#pragma once

#include <cstdint>

#include "codegen/rule_fault.h"

namespace scoria::intel {

enum class Rule : uint8_t {
  // The bits are no instruction of isa/opcodes.h, they name a register that is not in isa/instruction.h, or the thread
  // has left the code.
  unknown_encoding,
  // broken_constraint() has a complaint, or an enabled lane's indirect address is misaligned or beyond r127.
  region,
  // A branch's target is no instruction; channels would wait behind the thread; a branch of more than one lane leaves
  // out an enabled channel; or the thread
  // jumps over a place where channels wait, or ends while they do.
  control_flow,
  // The message is unknown; its lengths, header or lanes do not suit it; its registers do not exist; or it ends the
  // thread from below r112.
  message,
  // An access is misaligned, or is outside every allocation or the declared shared memory. Past the end of a buffer
  // surface is no fault: that reads as zero and is not written.
  address,
  // What would take the message is missing from the Environment, or refused.
  environment,
  // A barrier message has another id than r0 came with; signals and sync.bar do not alternate; or a thread waits for
  // one that has ended.
  barrier,

  // The rest are the software scoreboard's. It covers the general registers; the hardware itself guards the others.
  // An indirect operand counts as the whole of each register that it reaches. Sends and math are out of order. All else
  // but sync is in order, and counts towards distances.

  // An instruction reads bytes that an in-order one writes, or an out-of-order one writes bytes that an in-order one
  // reads or writes; and the earlier one is at most 10 back, no `@n` since has reached it or a later one, and the
  // thread has not jumped since.
  missing_distance,
  // An out-of-order instruction that does not end the thread sets no token.
  missing_token,
  // Bytes that an out-of-order instruction writes are read or written, with no `$n.dst` or sync.allwr in between, and
  // its token not set again.
  token_destination,
  // Bytes that an out-of-order instruction reads are written, with none of those in between, nor `$n.src` or
  // sync.allrd.
  token_source,
};

using Fault = codegen::RuleFault<Rule>;

// Throws a Fault that has no place yet. ThreadGroup::run() adds that.
template <typename... Args>
[[noreturn]] void broken(Rule rule, fmt::format_string<Args...> format, Args&&... args) {
  throw Fault(rule, 0, fmt::vformat(format, fmt::make_format_args(args...)));
}

}  // namespace scoria::intel
