#include "codegen/register_state.h"

#include <algorithm>

namespace scoria::codegen {

Place RegisterState::find(Reg reg) const {
  const auto* found = std::ranges::find(holders, reg);
  return found == holders.end() ? in_slot : found - holders.begin();
}

void RegisterState::assign(Place place, Reg reg, bool is_dirty) {
  holders[place] = reg;
  occupied |= bit(place);
  dirty = is_dirty ? dirty | bit(place) : dirty & ~bit(place);
}

void RegisterState::release(Place place) {
  holders[place] = Reg::none;
  occupied &= ~bit(place);
  dirty &= ~bit(place);
}

Inst make_transfer(Reg reg, Place from, Place to) {
  Inst inst{.op = from == in_slot ? op_reload : to == in_slot ? op_spill : op_move, .def = reg, .def_place = to};
  inst.uses[memory_use] = reg;
  inst.use_places[memory_use] = from;
  return inst;
}

void reconcile(RegisterState from, const RegisterState& to, std::vector<Inst>& insts) {
  std::array<Place, max_physical_registers> destinations = {};
  PlaceSet waiting = 0;  // Registers whose contents must still move.
  PlaceSet filled = 0;
  const auto spill = [&](Place place) {
    if (from.dirty & bit(place)) insts.push_back(make_transfer(from.holders[place], place, in_slot));
    from.dirty &= ~bit(place);
  };

  for_each_place(from.occupied, [&](Place place) {
    const Place destination = to.holders[place] == from.holders[place] ? place : to.find(from.holders[place]);
    if (destination == in_slot || !(to.dirty & bit(destination))) spill(place);
    if (destination == in_slot) return;
    destinations[place] = destination;
    (destination == place ? filled : waiting) |= bit(place);
  });

  while (waiting != 0) {
    const PlaceSet before = waiting;
    for_each_place(waiting, [&](Place place) {
      if (waiting & bit(destinations[place])) return;
      insts.push_back(make_transfer(from.holders[place], place, destinations[place]));
      waiting &= ~bit(place);
      filled |= bit(destinations[place]);
    });
    if (waiting != before) continue;
    // Only cycles are left. One member goes by way of its slot.
    spill(std::countr_zero(waiting));
    waiting &= waiting - 1;
  }

  for_each_place(to.occupied & ~filled,
                 [&](Place place) { insts.push_back(make_transfer(to.holders[place], in_slot, place)); });
}

}  // namespace scoria::codegen
