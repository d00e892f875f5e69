// Rule::missing_wait and Rule::export_source.
#include <algorithm>

#include "backend_amd/emulator/checks/history.h"
#include "backend_amd/isa/printer.h"

namespace scoria::amd {
namespace {

using Queue = Waits::Queue;

Queue queue_of(const Instruction& in) {
  const OpcodeInfo& op = info(in.opcode);
  if (op.format == Format::ds) return Queue::lds;
  if (op.format == Format::exp) {
    const bool is_position = in.immediate >= export_target::pos0 && in.immediate < export_target::prim;
    return is_position ? Queue::position_export : Queue::other_export;
  }
  if (in.dst.is_none()) return Queue::none;
  if (op.format == Format::smem) return Queue::scalar;
  if (op.format == Format::ldsdir) return Queue::parameter;
  if (op.format == Format::flat) return Queue::flat;
  return op.is_vmem() ? Queue::vector_memory : Queue::none;
}

bool is_export(Queue queue) { return queue >= Queue::position_export; }
bool is_in_order(Queue queue) { return queue != Queue::scalar && queue != Queue::flat; }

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

std::string needed_wait(Queue queue, unsigned later) {
  if (queue == Queue::flat) return "vmcnt(0) lgkmcnt(0)";
  return fmt::format("{}({})",
                     queue == Queue::vector_memory ? "vmcnt"
                     : queue <= Queue::scalar      ? "lgkmcnt"
                                                   : "expcnt",
                     later);
}

}  // namespace

void Waits::wait(WaitCounts counts) {
  for (Outstanding& operation : outstanding_) {
    if (operation.queue != Queue::flat) continue;
    operation.later |= (counts.vm == 0) | (counts.lgkm == 0) << 1;
  }
  std::erase_if(outstanding_, [&](const Outstanding& operation) {
    switch (operation.queue) {
      case Queue::flat: return operation.later == 3;
      case Queue::vector_memory: return operation.later >= counts.vm;
      case Queue::lds:
      case Queue::scalar: return operation.later >= counts.lgkm;
      default: return operation.later >= counts.exp;
    }
  });
}

void Waits::check(const Issue& now, Queue queue, const Outstanding& earlier) const {
  const bool is_read = !is_export(earlier.queue) && now.reads.overlaps(earlier.registers);
  const bool follows_in_order =
      queue == earlier.queue && is_in_order(queue) &&
      now.op.has(trait::samples) == info(earlier.origin->instruction.opcode).has(trait::samples);
  if (!is_read && (follows_in_order || !now.writes.overlaps(earlier.registers))) return;
  now.flow.report(is_export(earlier.queue) ? Rule::export_source : Rule::missing_wait, now.at,
                  fmt::format("it {} {} without s_waitcnt {} for the {} at offset {:#x}", is_read ? "reads" : "writes",
                              register_name({earlier.registers.first}, earlier.registers.count),
                              needed_wait(earlier.queue, earlier.later), info(earlier.origin->instruction.opcode).name,
                              earlier.origin->offset));
}

void Waits::issue(const Issue& now) {
  wait(counts_of(now.in));
  const Queue queue = queue_of(now.in);
  for (Outstanding& earlier : outstanding_) {
    check(now, queue, earlier);
    if (earlier.queue == queue && is_in_order(queue)) ++earlier.later;
  }
  if (queue == Queue::none) return;
  for (const RegisterRange registers : is_export(queue) ? now.reads : now.writes) {
    outstanding_.push_back({registers, queue, 0, &now.at});
  }
}

}  // namespace scoria::amd
