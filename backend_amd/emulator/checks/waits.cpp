// Rule::missing_wait and Rule::export_source.
#include <algorithm>

#include "backend_amd/emulator/checks/history.h"
#include "backend_amd/isa/printer.h"

namespace scoria::amd::emulator {
namespace {

using Queue = Waits::Queue;

bool is_export(Queue queue) { return queue >= Queue::position_export; }

// Whether the second writes its result after the first. Texels that are filtered take another way back than the rest.
bool returns_in_order(const OpcodeInfo& first, const OpcodeInfo& second) {
  if (first.format == Format::flat || second.format == Format::flat || first.format == Format::smem) return false;
  if (first.is_vmem()) return second.is_vmem() && first.has(trait::samples) == second.has(trait::samples);
  return first.format == second.format;
}

// A counter cannot pass its maximum, so every instruction waits for that.
WaitCounts counts_of(const Instruction& in) {
  WaitCounts counts;
  const auto lower = [&](uint8_t& count) {
    if (in.src[0] == null_sgpr) count = std::min<int32_t>(count, in.immediate);
  };
  if (in.opcode == Opcode::s_waitcnt) counts = WaitCounts::of(in.immediate);
  if (in.opcode == Opcode::s_waitcnt_vmcnt) lower(counts.vm);
  if (in.opcode == Opcode::s_waitcnt_expcnt) lower(counts.exp);
  if (in.opcode == Opcode::s_waitcnt_lgkmcnt) lower(counts.lgkm);
  if (info(in.opcode).format == Format::vinterp) counts.exp = in.wait;
  return counts;
}

}  // namespace

void Waits::wait(WaitCounts counts) {
  std::erase_if(outstanding_, [&](const Outstanding& operation) {
    const Queue queue = operation.queue;
    return operation.later >= (queue == Queue::vector_memory ? counts.vm
                               : queue <= Queue::scalar      ? counts.lgkm
                                                             : counts.exp);
  });
}

void Waits::check(const Issue& now, const Outstanding& earlier) {
  const OpcodeInfo& origin = info(earlier.origin->instruction.opcode);
  const Queue queue = earlier.queue;
  const bool is_read = !is_export(queue) && now.reads.overlaps(earlier.registers);
  if (!is_read && (!now.writes.overlaps(earlier.registers) || returns_in_order(origin, now.op))) return;
  const char* counter = queue == Queue::vector_memory ? "vmcnt" : queue <= Queue::scalar ? "lgkmcnt" : "expcnt";
  now.flow.report(
      is_export(queue) ? Rule::export_source : Rule::missing_wait, now.at,
      fmt::format("it {} {} without s_waitcnt {}({}) for the {} at offset {:#x}", is_read ? "reads" : "writes",
                  register_name({earlier.registers.first}, earlier.registers.count), counter, earlier.later,
                  origin.name, earlier.origin->offset));
}

void Waits::join(const Issue& now, Queue queue) {
  for (Outstanding& earlier : outstanding_) earlier.later += earlier.queue == queue && queue != Queue::scalar;
  for (const RegisterRange registers : is_export(queue) ? now.reads : now.writes) {
    outstanding_.push_back({registers, queue, 0, &now.at});
  }
}

void Waits::issue(const Issue& now) {
  wait(counts_of(now.in));
  for (const Outstanding& earlier : outstanding_) check(now, earlier);
  const Format format = now.op.format;
  if (now.op.is_vmem() && !now.in.dst.is_none()) join(now, Queue::vector_memory);
  if (format == Format::ds || format == Format::flat) join(now, Queue::lds);
  if (format == Format::smem) join(now, Queue::scalar);
  if (format == Format::ldsdir) join(now, Queue::parameter);
  if (format == Format::exp) {
    const bool is_position = now.in.immediate >= export_target::pos0 && now.in.immediate < export_target::prim;
    join(now, is_position ? Queue::position_export : Queue::other_export);
  }
}

}  // namespace scoria::amd::emulator
