// The passes on the machine IR, in their order.
#pragma once

#include <bitset>
#include <utility>
#include <vector>

#include "backend_intel/compiler/machine/program.h"

namespace scoria::intel {

// Selection makes every value, and also folds some into their users. This drops what is then unused.
void remove_dead_insts(MachineProgram& program);

// Moves loads up, with the arithmetic that makes their payloads.
void schedule_loads(MachineProgram& program);

struct RegisterLimits {
  uint32_t lane_values = 0;
  uint32_t thread_registers = 0;
  bool may_spill = false;
};

enum class Fit : uint8_t { fits, too_many_scalars, too_many_values };

// The file holds the payload, the thread bank and then the lane bank, which alone can spill.
Fit allocate_registers(MachineProgram& program, RegisterLimits limits);

using RegisterSet = std::bitset<register_count>;

// One of the hardware's instructions, a label, or a marker of the thread's path.
struct Placed {
  InstKind kind = InstKind::real;
  Instruction instruction;
  Label label = 0;
  Label uip = 0;
  ir::LocationId location = ir::LocationId::unknown;
  RegisterSet reads;
  RegisterSet writes;
};

// Splits instructions to the sizes that the hardware has, and gives them its operands.
std::vector<Placed> place_operands(const MachineProgram& program);

// Sets the software scoreboard's marks, and adds a sync where an instruction cannot hold them all.
std::vector<Placed> mark_dependencies(const std::vector<Placed>& code, uint32_t label_count);

struct Assembly {
  std::vector<uint64_t> code;
  uint32_t instructions = 0;
  uint32_t sends = 0;
  uint32_t syncs = 0;                                          // The sync.nop among the instructions.
  uint32_t registers = 0;                                      // That the code names.
  std::vector<std::pair<uint32_t, ir::LocationId>> locations;  // From each of these byte offsets on.
};

Assembly assemble(const std::vector<Placed>& code, uint32_t label_count);

}  // namespace scoria::intel
