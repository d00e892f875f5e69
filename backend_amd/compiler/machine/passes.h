// The passes on the machine IR, in their order.
#pragma once

#include <utility>
#include <vector>

#include "backend_amd/compiler/compile.h"
#include "backend_amd/compiler/machine/program.h"

namespace scoria::amd {

// Selection makes every value, and also folds some into their users. This drops what is then unused.
void remove_dead_insts(MachineProgram& program);

// Enables the inputs that are left, and fixes their registers to those that the hardware loads.
void place_inputs(MachineProgram& program);

// Moves loads up, with the arithmetic that makes their addresses.
void schedule_loads(MachineProgram& program);

struct SpillCounts {
  uint32_t spills = 0;
  uint32_t reloads = 0;
};

// Scalar registers spill to the lanes of vector ones, and those to scratch.
SpillCounts allocate_registers(MachineProgram& program, RegisterLimits limits);

// Leaves only real instructions and the labels that they name. Drops idle moves and branches, and prefers the
// instructions that have short encodings.
void tidy(MachineProgram& program);

// For the results of loads and transcendentals, and the sources of exports.
void insert_waits(MachineProgram& program);

// The other hazards of emulator/rules.h.
void avoid_hazards(MachineProgram& program);

struct Assembly {
  std::vector<uint32_t> code;
  uint32_t instructions = 0;
  std::vector<std::pair<uint32_t, ir::LocationId>> locations;  // From each of these byte offsets on.
};

Assembly assemble(MachineProgram& program);

}  // namespace scoria::amd
