// What the physical registers hold at one point, and the moves that take one such state to another.
#pragma once

#include <array>
#include <bit>

#include "codegen/machine_ir.h"

namespace scoria::codegen {

// One bit for each physical register.
using PlaceSet = uint32_t;
constexpr PlaceSet bit(Place place) { return PlaceSet{1} << place; }

template <typename Visit>
void for_each_place(PlaceSet set, Visit visit) {
  for (; set != 0; set &= set - 1) visit(static_cast<Place>(std::countr_zero(set)));
}

// A live virtual register is in at most one physical register. Unless it is there and dirty, its slot is up to date.
struct RegisterState {
  std::array<Reg, max_physical_registers> holders = {};
  PlaceSet occupied = 0;
  PlaceSet dirty = 0;

  Place find(Reg reg) const;
  void assign(Place place, Reg reg, bool is_dirty);
  void release(Place place);
};

// An op_move, op_spill or op_reload, as the places require.
Inst make_transfer(Reg reg, Place from, Place to);

// Appends what turns `from` into `to`. Whatever `from` holds is taken to be live.
void reconcile(RegisterState from, const RegisterState& to, std::vector<Inst>& insts);

}  // namespace scoria::codegen
