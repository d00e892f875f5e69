// Starts loads early, so that other work hides their latency and one wait serves several.
#include "backend_amd/compiler/machine/passes.h"
#include "codegen/tuples/load_hoister.h"

namespace scoria::amd {
namespace {

enum class Queue : uint8_t { none, scalar, parameter, shared, vector };

Queue queue_of(const Inst& inst) {
  if (inst.opcode == Opcode::lds_param_load) return Queue::parameter;
  if (!inst.has(trait::loads)) return Queue::none;
  const Format format = info(inst.opcode).format;
  return format == Format::smem ? Queue::scalar : format == Format::ds ? Queue::shared : Queue::vector;
}

// How many instructions a load may pass.
size_t reach_of(Queue queue) { return queue == Queue::vector ? 32 : queue == Queue::scalar ? 24 : 8; }

bool is_fence(const Inst& inst) {
  const Format format = info(inst.opcode).format;
  return !inst.is_real() || format == Format::sopp || format == Format::sopk || inst.writes_exec() || inst.dst == m0 ||
         inst.opcode == Opcode::buffer_gl0_inv;
}

bool may_come_along(const Inst& inst) {
  if (inst.has(trait::reads_scc | trait::writes_scc | trait::reads_vcc) || !inst.carry.is_none()) return false;
  const Queue queue = queue_of(inst);
  return queue == Queue::scalar || queue == Queue::parameter || info(inst.opcode).is_salu() ||
         info(inst.opcode).is_valu();
}

struct Dependencies {
  using Run = VirtualRun;
  static void reads(const Inst& inst, auto&& visit) {
    for_each_read(inst, [&](Operand operand) { visit(VirtualRun::of(operand)); });
  }
  static void writes(const Inst& inst, auto&& visit) {
    for_each_write(inst, [&](Operand operand) { visit(VirtualRun::of(operand)); });
  }
};

}  // namespace

void schedule_loads(MachineProgram& program) {
  codegen::LoadHoister<Inst, Dependencies> hoister(program.insts);
  for (size_t i = 0; i < program.insts.size(); ++i) {
    if (program.insts[i].freedom == Inst::Freedom::none) continue;
    const Queue queue = queue_of(program.insts[i]);
    const bool passes_stores = program.insts[i].freedom == Inst::Freedom::past_stores;
    const auto stops = [&](const Inst& above) {
      return is_fence(above) || queue_of(above) == queue || (above.writes_memory() && !passes_stores);
    };
    hoister.hoist(i, reach_of(queue), stops, may_come_along);
  }
}

}  // namespace scoria::amd
