#include "codegen/spill_slots.h"

#include <algorithm>
#include <functional>
#include <queue>

namespace scoria::codegen {

Allocation assign_spill_slots(const MachineFunction& function, const MachineLiveness& liveness) {
  Allocation allocation{.slots = std::vector(function.reg_count(), no_slot)};
  std::vector<std::pair<Position, Reg>> spilled;
  for (const MachineBlock& block : function.blocks) {
    for (const Inst& inst : block.insts) {
      allocation.reloads += inst.uses[memory_use] != Reg::none && inst.use_places[memory_use] == in_slot;
      if (inst.op != op_spill) continue;
      ++allocation.spills;
      spilled.emplace_back(liveness.lifetime(inst.def).first, inst.def);
    }
  }
  std::ranges::sort(spilled);
  spilled.erase(std::unique(spilled.begin(), spilled.end()), spilled.end());

  using Tenancy = std::pair<Position, uint32_t>;  // When it ends, and the slot.
  std::array<std::priority_queue<Tenancy, std::vector<Tenancy>, std::greater<>>, reg_class_count> tenancies;
  for (const auto& [first, reg] : spilled) {
    const auto reg_class = static_cast<size_t>(function.class_of(reg));
    auto& queue = tenancies[reg_class];
    uint32_t& slot = allocation.slots[index(reg)];
    if (!queue.empty() && queue.top().first < first) {
      slot = queue.top().second;
      queue.pop();
    } else {
      slot = allocation.slot_counts[reg_class]++;
    }
    queue.emplace(liveness.lifetime(reg).last, slot);
  }
  return allocation;
}

}  // namespace scoria::codegen
