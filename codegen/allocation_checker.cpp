// Checks a register allocation by running it symbolically. It shares no analysis with the allocator.
#include <algorithm>
#include <optional>
#include <set>

#include "codegen/register_allocator.h"
#include "support/error.h"

namespace scoria::codegen {
namespace {

class Checker {
 public:
  Checker(const MachineFunction& function, const RegisterFile& file, const Allocation& allocation)
      : function_(function), file_(file), allocation_(allocation), entries_(function.blocks.size()) {}

  void run() {
    entries_[0].emplace(max_physical_registers + allocation_.slot_counts[0] + allocation_.slot_counts[1]);
    for (std::set<BlockId> pending = {0}; !pending.empty();) {
      block_ = pending.extract(pending.begin()).value();
      const MachineBlock& block = function_.blocks[block_];
      Contents contents = entries_[block_].value_or(Contents());
      for (const Inst& inst : block.insts) step(inst, contents);
      for (const BlockId successor : block.successors()) {
        if (meet(entries_[successor], contents)) pending.insert(successor);
      }
    }
  }

 private:
  // For each register and then each slot, the virtual register whose latest value it surely holds.
  using Contents = std::vector<Reg>;

  static bool meet(std::optional<Contents>& known, const Contents& arriving) {
    if (!known) {
      known = arriving;
      return true;
    }
    bool changed = false;
    for (size_t i = 0; i < arriving.size(); ++i) {
      if ((*known)[i] != arriving[i]) changed |= std::exchange((*known)[i], Reg::none) != Reg::none;
    }
    return changed;
  }

  void require(bool holds, Reg reg, const char* complaint) const {
    if (!holds) fail(ErrorKind::internal, "register allocation: in block {}, v{} {}", block_, index(reg), complaint);
  }

  size_t slot_cell(Reg reg) const {
    const uint32_t slot = allocation_.slots[index(reg)];
    require(slot != no_slot, reg, "has no slot");
    const bool is_vector = function_.class_of(reg) == RegClass::vector;
    return max_physical_registers + (is_vector ? allocation_.slot_counts[0] : 0) + slot;
  }

  size_t cell(Reg reg, Place place, bool slot_allowed) const {
    if (place == in_slot) {
      require(slot_allowed, reg, "is in memory where a register is needed");
      return slot_cell(reg);
    }
    require(file_[static_cast<size_t>(function_.class_of(reg))] & bit(place), reg, "is in a register of another class");
    return place;
  }

  void step(const Inst& inst, Contents& contents) const {
    for (size_t i = 0; i < max_uses; ++i) {
      const Reg use = inst.uses[i];
      if (use == Reg::none) continue;
      const bool slot_allowed = i == memory_use && (inst.op == op_reload || (inst.traits & inst_trait::memory));
      require(contents[cell(use, inst.use_places[i], slot_allowed)] == use, use, "is not where it is read from");
    }
    if (inst.traits & inst_trait::clobbers) std::fill_n(contents.begin(), max_physical_registers, Reg::none);
    if (inst.def == Reg::none) return;
    if (inst.op == op_copy || inst.op >= first_target_op) {
      std::replace(contents.begin(), contents.begin() + max_physical_registers, inst.def, Reg::none);
      if (allocation_.slots[index(inst.def)] != no_slot) {
        if (Reg& slot = contents[slot_cell(inst.def)]; slot == inst.def) slot = Reg::none;
      }
    }
    contents[cell(inst.def, inst.def_place, inst.op == op_spill)] = inst.def;
  }

  const MachineFunction& function_;
  const RegisterFile& file_;
  const Allocation& allocation_;
  std::vector<std::optional<Contents>> entries_;
  BlockId block_ = 0;
};

}  // namespace

void check_allocation(const MachineFunction& function, const RegisterFile& file, const Allocation& allocation) {
  Checker(function, file, allocation).run();
}

}  // namespace scoria::codegen
