// The code that moves spilled values of the lane bank to and from scratch memory.
#pragma once

#include "backend_intel/compiler/machine/program.h"

namespace scoria::intel {

// Gives each instruction short-lived registers for its spilled operands.
void insert_spills(MachineProgram& program, const codegen::TupleAllocation& allocation);

}  // namespace scoria::intel
