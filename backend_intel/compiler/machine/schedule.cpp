// Starts loads early, so that other work hides their latency.
#include "backend_intel/compiler/machine/passes.h"
#include "codegen/tuples/load_hoister.h"

namespace scoria::intel {
namespace {

constexpr size_t reach = 16;

bool is_fence(const Inst& inst) {
  if (inst.kind == InstKind::undefined) return inst.pinned;
  return !info(inst.opcode).is_alu() || inst.pinned || inst.dst.bank == Bank::architecture ||
         inst.src[0].mode != Arg::Mode::direct;
}

bool may_come_along(const Inst& inst) {
  return !inst.is_predicated && !inst.writes_flag() && !inst.write_accumulator && !inst.is_send() &&
         inst.src[0].bank != Bank::architecture;
}

struct Dependencies {
  using Run = Arg;
  static void reads(const Inst& inst, auto&& visit) { for_each_read(inst, visit); }
  static void writes(const Inst& inst, auto&& visit) {
    if (inst.dst.is_virtual()) visit(inst.dst);
  }
};

}  // namespace

// A load passes no other message, so they keep their order.
void schedule_loads(MachineProgram& program) {
  codegen::LoadHoister<Inst, Dependencies> hoister(program.insts);
  for (size_t i = 0; i < program.insts.size(); ++i) {
    const Inst& inst = program.insts[i];
    if (inst.is_send() && !inst.pinned && !inst.is_predicated && !inst.send.extended_in_a0) {
      hoister.hoist(i, reach, is_fence, may_come_along);
    }
  }
}

}  // namespace scoria::intel
