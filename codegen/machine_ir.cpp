#include "codegen/machine_ir.h"

#include <algorithm>

namespace scoria::codegen {

void arrange_blocks(MachineFunction& function, std::span<const BlockId> order) {
  std::vector<BlockId> new_ids(function.blocks.size(), no_block);
  std::vector<bool> reached(function.blocks.size());
  std::vector<MachineBlock> arranged;
  arranged.reserve(order.size() * 2);  // The allocator adds blocks on edges.
  reached[order.front()] = true;
  for (const BlockId id : order) {
    if (!reached[id]) continue;
    for (const BlockId successor : function.blocks[id].successors()) reached[successor] = true;
    new_ids[id] = arranged.size();
    arranged.push_back(std::move(function.blocks[id]));
  }
  for (BlockId id = 0; id < arranged.size(); ++id) {
    for (BlockId& target : arranged[id].targets) {
      if (target == no_block) continue;
      target = new_ids[target];
      arranged[target].predecessors.push_back(id);
      if (target <= id) arranged[target].latch = id;
    }
  }
  function.blocks = std::move(arranged);
}

void remove_dead_insts(MachineFunction& function) {
  std::vector<uint32_t> reads(function.reg_count());
  for (const MachineBlock& block : function.blocks) {
    for (const Inst& inst : block.insts) {
      for (const Reg use : inst.uses) reads[index(use)] += use != inst.def;
    }
  }
  for (auto block = function.blocks.rbegin(); block != function.blocks.rend(); ++block) {
    const auto is_dead = [&](const Inst& inst) {
      if ((inst.traits & inst_trait::effect) || reads[index(inst.def)] != 0) return false;
      for (const Reg use : inst.uses) reads[index(use)] -= use != inst.def;
      return true;
    };
    // Backwards, so that a chain dies in one sweep.
    const auto kept = std::remove_if(block->insts.rbegin(), block->insts.rend(), is_dead);
    block->insts.erase(block->insts.begin(), kept.base());
  }
}

}  // namespace scoria::codegen
