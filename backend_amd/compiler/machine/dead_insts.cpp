// Removes the instructions that have no effect and whose results nothing reads, in one backward sweep.
#include <algorithm>

#include "backend_amd/compiler/machine/passes.h"

namespace scoria::amd {
namespace {

bool has_effect(const Inst& inst) {
  if (inst.kind >= Inst::Kind::root_input) return false;
  if (inst.pinned || inst.writes_exec() || inst.writes_memory() || inst.carry == vcc) return true;
  return inst.dst.is_none() ? !inst.has(trait::writes_scc) : !VirtualRun::is(inst.dst);
}

}  // namespace

void remove_dead_insts(MachineProgram& program) {
  std::array<std::vector<uint32_t>, 2> reads = {std::vector<uint32_t>(program.register_count(Bank::scalar)),
                                                std::vector<uint32_t>(program.register_count(Bank::vector))};
  const auto reads_of = [&](Operand operand) {
    const VirtualRun run = VirtualRun::of(operand);
    return std::span(reads[static_cast<size_t>(run.bank)]).subspan(run.first, run.size);
  };
  const auto tally = [&](const Inst& inst, int change) {
    for_each_read(inst, [&](Operand operand) {
      for (uint32_t& total : reads_of(operand)) total += change;
    });
  };
  std::vector<Inst>& insts = program.insts;
  for (const Inst& inst : insts) tally(inst, 1);

  bool needs_scc = false;
  auto kept = insts.rbegin();
  for (auto inst = insts.rbegin(); inst != insts.rend(); ++inst) {
    bool needed = has_effect(*inst) || (needs_scc && inst->has(trait::writes_scc));
    for_each_write(*inst, [&](Operand operand) {
      for (const uint32_t total : reads_of(operand)) needed |= total != 0;
    });
    if (!needed) {
      tally(*inst, -1);
      continue;
    }
    needs_scc = inst->has(trait::reads_scc) || (needs_scc && !inst->has(trait::writes_scc));
    *kept++ = *inst;
  }
  insts.erase(insts.begin(), kept.base());
}

}  // namespace scoria::amd
