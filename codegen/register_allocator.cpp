#include "codegen/register_allocator.h"

#include <utility>

#include "codegen/entry_state.h"
#include "codegen/machine_liveness.h"
#include "codegen/spill_slots.h"

namespace scoria::codegen {
namespace {

class Allocator {
 public:
  Allocator(MachineFunction& function, const RegisterFile& file)
      : function_(function), file_(file), liveness_(function), regs_(function.reg_count()) {}

  Allocation run() {
    const auto block_count = static_cast<BlockId>(function_.blocks.size());
    entry_states_.resize(block_count);
    exit_states_.resize(block_count);
    find_copies();
    for (block_ = 0; block_ < block_count; ++block_) allocate_block();
    for (BlockId id = 0; id < block_count; ++id) {
      for (size_t i = 0; i < function_.blocks[id].successors().size(); ++i) resolve_edge(id, i);
    }
    return assign_spill_slots(function_, liveness_);
  }

 private:
  struct RegFacts {
    Place place = in_slot;
    Place home = in_slot;  // Where the latest loop header wants it.
    Reg copied_to = Reg::none;
  };

  RegFacts& facts(Reg reg) { return regs_[index(reg)]; }
  PlaceSet places_for(Reg reg) const { return file_[static_cast<size_t>(function_.class_of(reg))]; }
  PlaceSet free_for(Reg reg) const { return places_for(reg) & ~state_.occupied; }

  void find_copies() {
    for (const MachineBlock& block : function_.blocks) {
      for (const Inst& inst : block.insts) {
        if (inst.op == op_copy) facts(inst.uses[memory_use]).copied_to = inst.def;
      }
    }
  }

  void allocate_block() {
    MachineBlock& block = function_.blocks[block_];
    for_each_place(state_.occupied, [&](Place place) { release(place); });
    state_ = entry_states_[block_] = choose_entry_state(function_, file_, liveness_, block_, exit_states_);
    if (block.latch != no_block) homes_ = state_.occupied;
    for_each_place(state_.occupied, [&](Place place) {
      facts(state_.holders[place]).place = place;
      if (block.latch != no_block) facts(state_.holders[place]).home = place;
    });

    output_.clear();
    position_ = liveness_.start(block_);
    for (Inst& inst : block.insts) {
      location_ = inst.location;
      allocate(inst);
      output_.push_back(inst);
      ++position_;
    }
    if (output_.size() != block.insts.size()) block.insts.assign(output_.begin(), output_.end());
    exit_states_[block_] = state_;
  }

  void allocate(Inst& inst) {
    const PlaceSet read = place_uses(inst);
    for (size_t i = 0; i < max_uses; ++i) {
      const Place place = inst.last_uses & 1 << i ? facts(inst.uses[i]).place : in_slot;
      if (place != in_slot) release(place);
    }
    if (inst.traits & inst_trait::clobbers) for_each_place(state_.occupied, [&](Place place) { evict(place); });
    if (inst.def == Reg::none) return;
    inst.def_place = place_def(inst, read);
    if (!inst.def_is_dead) assign(inst.def_place, inst.def, true);
  }

  // Returns the registers that it reads.
  PlaceSet place_uses(Inst& inst) {
    if ((inst.traits & inst_trait::commutative) && inst.uses[1] != Reg::none && facts(inst.uses[0]).place == in_slot) {
      std::swap(inst.uses[0], inst.uses[1]);
      inst.last_uses = (inst.last_uses & ~3) | (inst.last_uses & 1) << 1 | (inst.last_uses & 2) >> 1;
    }
    PlaceSet read = 0;
    for (const Reg use : inst.uses) {
      if (facts(use).place != in_slot) read |= bit(facts(use).place);
    }
    // The one that may stay in memory goes last, in case another use has loaded it.
    for (const size_t i : {size_t{0}, size_t{2}, size_t{3}, size_t{4}, memory_use}) {
      const Reg use = inst.uses[i];
      if (use == Reg::none) continue;
      if (facts(use).place == in_slot && !(i == memory_use && can_stay_in_memory(inst))) {
        const Place place = take(use, read);
        transfer(use, in_slot, place);
        assign(place, use, false);
        read |= bit(place);
      }
      inst.use_places[i] = facts(use).place;
    }
    return read;
  }

  // Loading it is better only if it has further uses, and registers are to spare.
  bool can_stay_in_memory(const Inst& inst) const {
    constexpr int spare = 3;
    return (inst.traits & inst_trait::memory) &&
           ((inst.last_uses & 1 << memory_use) || std::popcount(free_for(inst.uses[memory_use])) < spare);
  }

  Place place_def(const Inst& inst, PlaceSet read) {
    const PlaceSet free = free_for(inst.def);
    const auto is_free = [&](Place place) { return place != in_slot && (free & bit(place)); };
    const RegFacts& def = facts(inst.def);
    for (const Place home : {def.home, facts(def.copied_to).home}) {
      if (is_free(home)) return home;
    }
    // Two-address instructions and copies are cheapest in the register of a dying operand.
    for (size_t i = 0; i < max_uses; ++i) {
      if (inst.uses[i] != Reg::none && is_free(inst.use_places[i])) return inst.use_places[i];
    }
    return take(inst.def, read);
  }

  // A register for `reg`, evicting another's value if need be.
  Place take(Reg reg, PlaceSet keep) {
    if (const PlaceSet free = free_for(reg)) {
      const Place home = facts(reg).home;
      if (home != in_slot && (free & bit(home))) return home;
      return std::countr_zero(free & ~homes_ ? free & ~homes_ : free);
    }
    Place victim = in_slot;
    uint64_t best = 0;
    for_each_place(places_for(reg) & ~keep, [&](Place place) {
      const uint64_t distance = liveness_.distance_to_use(state_.holders[place], block_, position_) + 1;
      const uint64_t score = state_.dirty & bit(place) ? distance : distance * 2;  // A clean one needs no store.
      if (score > best) std::tie(best, victim) = std::pair(score, place);
    });
    evict(victim);
    return victim;
  }

  void evict(Place place) {
    if (state_.dirty & bit(place)) transfer(state_.holders[place], place, in_slot);
    release(place);
  }

  void transfer(Reg reg, Place from, Place to) {
    output_.emplace_back(make_transfer(reg, from, to)).location = location_;
  }

  void assign(Place place, Reg reg, bool dirty) {
    state_.assign(place, reg, dirty);
    facts(reg).place = place;
  }

  void release(Place place) {
    facts(state_.holders[place]).place = in_slot;
    state_.release(place);
  }

  void resolve_edge(BlockId from, size_t which) {
    const BlockId to = function_.blocks[from].targets[which];
    // Such a block starts in the state in which its predecessor ended.
    if (function_.blocks[to].predecessors.size() == 1) return;
    output_.clear();
    reconcile(live_part(exit_states_[from], liveness_, to), entry_states_[to], output_);
    if (output_.empty()) return;
    BlockId host = from;
    if (function_.blocks[from].successors().size() > 1) {
      host = function_.new_block();
      function_.blocks[host].targets[0] = to;
      function_.blocks[host].cold = true;
      function_.blocks[from].targets[which] = host;
    }
    auto& insts = function_.blocks[host].insts;
    insts.insert(insts.end(), output_.begin(), output_.end());
  }

  MachineFunction& function_;
  const RegisterFile& file_;
  MachineLiveness liveness_;
  std::vector<RegFacts> regs_;
  std::vector<RegisterState> entry_states_;
  std::vector<RegisterState> exit_states_;
  std::vector<Inst> output_;
  RegisterState state_;
  PlaceSet homes_ = 0;  // Occupied at the latest loop header, so best left for their owners.
  BlockId block_ = 0;
  Position position_ = 0;
  ir::LocationId location_ = ir::LocationId::unknown;
};

}  // namespace

Allocation allocate_registers(MachineFunction& function, const RegisterFile& file) {
  return Allocator(function, file).run();
}

}  // namespace scoria::codegen
