#include "codegen/entry_state.h"

#include <algorithm>

namespace scoria::codegen {
namespace {

// Follows the last predecessor that is not cold, but keeps no clean value that another warm one would have to load.
RegisterState merge_state(const MachineFunction& function, const MachineLiveness& liveness, BlockId id,
                          std::span<const RegisterState> exit_states) {
  const auto& predecessors = function.blocks[id].predecessors;
  BlockId model = no_block;
  for (const BlockId predecessor : predecessors) {
    if (predecessor >= id) continue;
    if (model == no_block || function.blocks[model].cold || !function.blocks[predecessor].cold) model = predecessor;
  }
  if (model == no_block) return {};

  RegisterState state = live_part(exit_states[model], liveness, id);
  for (const BlockId predecessor : predecessors) {
    if (predecessor >= id || predecessor == model) continue;
    const RegisterState& other = exit_states[predecessor];
    for_each_place(state.occupied, [&](Place place) {
      const Place there = other.holders[place] == state.holders[place] ? place : other.find(state.holders[place]);
      if (there != in_slot) {
        if (other.dirty & bit(there)) state.dirty |= bit(place);
      } else if (!(state.dirty & bit(place)) && !function.blocks[predecessor].cold) {
        state.release(place);
      }
    });
  }
  return state;
}

struct Candidate {
  Reg reg;
  bool written;  // In the loop.
  uint32_t uses;
  bool in_register;

  auto worth() const { return std::tuple(written && uses != 0, uses, in_register, reg); }
};

// Leaves out the least useful values of one class until the loop's own temporaries fit.
void fit_loop(RegisterState& state, std::vector<Candidate>& candidates, PlaceSet places, uint32_t pressure) {
  std::ranges::sort(candidates, {}, &Candidate::worth);
  const auto available = static_cast<uint32_t>(std::popcount(places));
  const bool tight = pressure > available;
  const size_t excess = tight ? pressure - available : 0;
  for (size_t i = 0; i < candidates.size(); ++i) {
    const Candidate& candidate = candidates[i];
    // What the loop rewrites would cost a store as well as a load each time round, so it stays if it can.
    const bool keep = i >= excess || (candidate.written && candidate.uses != 0 && candidate.in_register);
    const Place place = candidate.in_register ? state.find(candidate.reg) : in_slot;
    if (!keep) {
      if (place != in_slot) state.release(place);
    } else if (place != in_slot) {
      // An invariant that may be evicted inside is stored once, before the loop.
      state.assign(place, candidate.reg, candidate.written || (!tight && (state.dirty & bit(place))));
    } else if (const PlaceSet free = places & ~state.occupied; free != 0 && candidate.uses != 0) {
      state.assign(std::countr_zero(free), candidate.reg, candidate.written);
    }
  }
}

}  // namespace

RegisterState live_part(RegisterState state, const MachineLiveness& liveness, BlockId block) {
  for_each_place(state.occupied, [&](Place place) {
    if (!liveness.is_live_in(state.holders[place], block)) state.release(place);
  });
  return state;
}

RegisterState choose_entry_state(const MachineFunction& function, const RegisterFile& file,
                                 const MachineLiveness& liveness, BlockId block,
                                 std::span<const RegisterState> exit_states) {
  RegisterState state = merge_state(function, liveness, block, exit_states);
  if (function.blocks[block].latch == no_block) return state;

  const Interval loop = liveness.loop_span(block);
  std::vector<Candidate> candidates;
  for (size_t reg_class = 0; reg_class < reg_class_count; ++reg_class) {
    candidates.clear();
    for (const Reg reg : liveness.live_in(block)) {
      if (function.class_of(reg) != static_cast<RegClass>(reg_class)) continue;
      const auto uses = static_cast<uint32_t>(liveness.uses_within(reg, loop).size());
      candidates.push_back({reg, liveness.last_def(reg) >= loop.first, uses, state.find(reg) != in_slot});
    }
    fit_loop(state, candidates, file[reg_class], liveness.loop_pressure(block)[reg_class]);
  }
  return state;
}

}  // namespace scoria::codegen
