#include "codegen/machine_liveness.h"

#include <algorithm>

namespace scoria::codegen {
namespace {

constexpr uint32_t very_far = 1 << 20;

// For each register, the blocks that write it, and those that read it before any write of their own.
class Mentions {
 public:
  struct Mention {
    BlockId block;
    bool is_def;
    uint32_t next;
  };

  explicit Mentions(const MachineFunction& function) : heads_(function.reg_count()) {
    std::vector<BlockId> written(function.reg_count(), no_block);
    std::vector<BlockId> seen(function.reg_count(), no_block);
    for (BlockId id = 0; id < function.blocks.size(); ++id) {
      for (const Inst& inst : function.blocks[id].insts) {
        for (const Reg use : inst.uses) {
          if (use != Reg::none && std::exchange(seen[index(use)], id) != id) add(use, id, false);
        }
        if (inst.def != Reg::none && std::exchange(written[index(inst.def)], id) != id) add(inst.def, id, true);
        seen[index(inst.def)] = id;
      }
    }
  }

  template <typename Visit>
  void for_each(Reg reg, Visit visit) const {
    for (uint32_t i = heads_[index(reg)]; i != 0; i = mentions_[i].next) visit(mentions_[i]);
  }

 private:
  void add(Reg reg, BlockId block, bool is_def) {
    mentions_.push_back({block, is_def, std::exchange(heads_[index(reg)], mentions_.size())});
  }

  std::vector<uint32_t> heads_;
  std::vector<Mention> mentions_ = {{}};
};

}  // namespace

MachineLiveness::MachineLiveness(MachineFunction& function) : regs_(function.reg_count() + 1) {
  number(function);
  list_uses(function);
  trace(function);
  mark_last_uses(function);
}

void MachineLiveness::number(const MachineFunction& function) {
  blocks_.reserve(function.blocks.size());
  Position position = 0;
  BlockId loop = no_block;
  for (BlockId id = 0; id < function.blocks.size(); ++id) {
    const MachineBlock& block = function.blocks[id];
    BlockFacts& facts = blocks_.emplace_back();
    facts.span = {position, static_cast<Position>(position + block.insts.size())};
    position = facts.span.last + 1;
    if (block.latch != no_block) facts.outer_loop = std::exchange(loop, id);
    facts.loop = loop;
    for (; loop != no_block && function.blocks[loop].latch == id; loop = blocks_[loop].outer_loop) {
      blocks_[loop].loop_end = facts.span.last;
    }
  }
}

void MachineLiveness::extend(Reg reg, Position position) {
  Interval& lifetime = regs_[index(reg)].lifetime;
  lifetime = {std::min(lifetime.first, position), std::max(lifetime.last, position)};
}

// A counting sort: first_use holds counts, then ends, and last the starts.
void MachineLiveness::list_uses(const MachineFunction& function) {
  for (const MachineBlock& block : function.blocks) {
    for (const Inst& inst : block.insts) {
      for (const Reg use : inst.uses) regs_[index(use)].first_use += use != Reg::none;
    }
  }
  for (size_t i = 1; i < regs_.size(); ++i) regs_[i].first_use += regs_[i - 1].first_use;
  use_positions_.resize(regs_.back().first_use);
  for (BlockId id = function.blocks.size(); id-- > 0;) {
    Position position = blocks_[id].span.last;
    const auto& insts = function.blocks[id].insts;
    for (auto inst = insts.rbegin(); inst != insts.rend(); ++inst) {
      extend(inst->def, --position);
      regs_[index(inst->def)].last_def = std::max(last_def(inst->def), position);
      for (const Reg use : inst->uses) {
        if (use == Reg::none) continue;
        use_positions_[--regs_[index(use)].first_use] = position;
        extend(use, position);
      }
    }
  }
}

void MachineLiveness::trace(const MachineFunction& function) {
  struct Marks {
    Reg written = Reg::none;
    Reg live = Reg::none;
    uint32_t live_count = 0;
  };
  const Mentions mentions(function);
  std::vector<Marks> marks(blocks_.size());
  std::vector<std::pair<BlockId, Reg>> found;  // Also the work list.
  found.reserve(function.reg_count() * 4);
  for (size_t i = 1; i < function.reg_count(); ++i) {
    const auto reg = static_cast<Reg>(i);
    const auto make_live = [&](BlockId id) {
      if (std::exchange(marks[id].live, reg) == reg) return;
      ++marks[id].live_count;
      found.emplace_back(id, reg);
    };
    size_t next = found.size();
    mentions.for_each(reg, [&](const Mentions::Mention& mention) {
      mention.is_def ? void(marks[mention.block].written = reg) : make_live(mention.block);
    });
    for (; next < found.size(); ++next) {
      const BlockId id = found[next].first;
      extend(reg, start(id));
      for (const BlockId predecessor : function.blocks[id].predecessors) {
        extend(reg, blocks_[predecessor].span.last);
        if (marks[predecessor].written != reg) make_live(predecessor);
      }
    }
  }

  live_regs_.resize(found.size());
  Reg* place = live_regs_.data();
  for (BlockId id = 0; id < blocks_.size(); ++id) {
    blocks_[id].live_in = {place, marks[id].live_count};
    place += std::exchange(marks[id].live_count, 0);
  }
  for (const auto& [id, reg] : found) blocks_[id].live_in[marks[id].live_count++] = reg;
}

void MachineLiveness::mark_last_uses(MachineFunction& function) {
  std::vector<BlockId> live_within(function.reg_count(), no_block);
  for (BlockId id = function.blocks.size(); id-- > 0;) {
    Pressure live = {};
    Pressure& peak = blocks_[id].pressure;
    const auto make_live = [&](Reg reg) {
      if (std::exchange(live_within[index(reg)], id) == id) return false;
      const auto reg_class = static_cast<size_t>(function.class_of(reg));
      peak[reg_class] = std::max(peak[reg_class], ++live[reg_class]);
      return true;
    };
    MachineBlock& block = function.blocks[id];
    for (const BlockId successor : block.successors()) std::ranges::for_each(live_in(successor), make_live);
    for (auto inst = block.insts.rbegin(); inst != block.insts.rend(); ++inst) {
      if (inst->def != Reg::none) {
        inst->def_is_dead = std::exchange(live_within[index(inst->def)], no_block) != id;
        live[static_cast<size_t>(function.class_of(inst->def))] -= !inst->def_is_dead;
      }
      for (size_t i = 0; i < max_uses; ++i) {
        if (inst->uses[i] != Reg::none && make_live(inst->uses[i])) inst->last_uses |= 1 << i;
      }
      if (inst->traits & inst_trait::clobbers) peak.fill(very_far);
    }
    // A header's pressure becomes its loop's.
    const BlockId loop = blocks_[id].loop == id ? blocks_[id].outer_loop : blocks_[id].loop;
    if (loop == no_block) continue;
    for (size_t i = 0; i < reg_class_count; ++i)
      blocks_[loop].pressure[i] = std::max(blocks_[loop].pressure[i], peak[i]);
  }
}

// A binary search with no branch to mispredict.
bool MachineLiveness::is_live_in(Reg reg, BlockId block) const {
  const std::span<const Reg> live = live_in(block);
  if (live.empty()) return false;
  size_t first = 0;
  for (size_t size = live.size(); size > 1; size -= size / 2) first += live[first + size / 2] <= reg ? size / 2 : 0;
  return live[first] == reg;
}

std::span<const Position> MachineLiveness::uses_within(Reg reg, Interval interval) const {
  const auto begin = use_positions_.begin() + regs_[index(reg)].first_use;
  const auto end = use_positions_.begin() + regs_[index(reg) + 1].first_use;
  const auto first = std::lower_bound(begin, end, interval.first);
  return {first, std::upper_bound(first, end, interval.last)};
}

uint32_t MachineLiveness::distance_to_use(Reg reg, BlockId block, Position position) const {
  const auto later = uses_within(reg, {position, UINT32_MAX});
  const Position next = later.empty() ? UINT32_MAX : later.front();
  uint32_t loops_left = 0;
  for (BlockId loop = blocks_[block].loop; loop != no_block; loop = blocks_[loop].outer_loop, ++loops_left) {
    const Interval span = loop_span(loop);
    if (next <= span.last) break;
    const auto earlier = uses_within(reg, span);
    if (!earlier.empty()) return loops_left * very_far + (span.last - position) + (earlier.front() - span.first);
  }
  return later.empty() ? UINT32_MAX / 2 : loops_left * very_far + (next - position);
}

}  // namespace scoria::codegen
