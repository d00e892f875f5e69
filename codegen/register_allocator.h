// Register allocation in one forward sweep. It evicts the value whose next use is furthest off, and decides at each
// loop's header what stays in registers inside (after Braun and Hack, "Register Spilling and Live-Range Splitting
// for SSA-Form Programs"). Edges get the moves that make their two ends agree.
#pragma once

#include <array>
#include <vector>

#include "codegen/machine_ir.h"
#include "codegen/register_state.h"

namespace scoria::codegen {

// The registers that may be given out, by class. A class needs at least as many as one instruction can name.
using RegisterFile = std::array<PlaceSet, reg_class_count>;

inline constexpr uint32_t no_slot = UINT32_MAX;

struct Allocation {
  std::vector<uint32_t> slots;  // For each virtual register, its slot among those of its class.
  std::array<uint32_t, reg_class_count> slot_counts = {};
  uint32_t spills = 0;
  uint32_t reloads = 0;
};

// Gives every use and def its place, and adds transfers. Blocks that it makes for edges go at the end, and leave
// the predecessor lists out of date.
Allocation allocate_registers(MachineFunction& function, const RegisterFile& file);

// Proves by data flow that each use finds the latest value of its virtual register, or throws Error.
void check_allocation(const MachineFunction& function, const RegisterFile& file, const Allocation& allocation);

}  // namespace scoria::codegen
