// Removes the instructions that have no effect and whose results nothing reads, in one backward sweep.
#include <algorithm>

#include "backend_intel/compiler/machine/passes.h"

namespace scoria::intel {
namespace {

bool has_effect(const Inst& inst) {
  if (inst.kind == InstKind::undefined) return false;
  if (!inst.is_real() || inst.pinned || inst.dst.bank == Bank::architecture) return true;
  return inst.writes_flag() ? inst.flag != 0 : !inst.dst;
}

}  // namespace

void remove_dead_insts(MachineProgram& program) {
  std::array<std::vector<uint32_t>, 2> reads = {std::vector<uint32_t>(program.count_of(Bank::lane)),
                                                std::vector<uint32_t>(program.count_of(Bank::thread))};
  const auto reads_of = [&](Arg arg) {
    return std::span(reads[static_cast<size_t>(arg.bank)]).subspan(arg.number, arg.size);
  };
  const auto tally = [&](const Inst& inst, int change) {
    for (const Arg& source : inst.src) {
      if (!source.is_virtual()) continue;
      for (uint32_t& total : reads_of(source)) total += change;
    }
  };
  std::vector<Inst>& insts = program.insts;
  for (const Inst& inst : insts) tally(inst, 1);

  bool needs_flag = false;
  auto kept = insts.rbegin();
  for (auto inst = insts.rbegin(); inst != insts.rend(); ++inst) {
    const bool is_read = inst->dst.is_virtual() && std::ranges::any_of(reads_of(inst->dst), std::identity());
    const bool sets_flag = inst->writes_flag() && inst->flag == 0;
    if (!is_read && !has_effect(*inst) && !(sets_flag && needs_flag)) {
      tally(*inst, -1);
      continue;
    }
    if (sets_flag && !is_read) inst->dst = Arg{.type = inst->dst.type};
    needs_flag = (inst->is_predicated && inst->flag == 0) || (needs_flag && !sets_flag);
    *kept++ = *inst;
  }
  insts.erase(insts.begin(), kept.base());
}

}  // namespace scoria::intel
