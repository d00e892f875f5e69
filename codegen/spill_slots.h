// Gives a slot to each virtual register that is ever in memory. Those whose lifetimes do not meet share one.
#pragma once

#include "codegen/machine_liveness.h"
#include "codegen/register_allocator.h"

namespace scoria::codegen {

Allocation assign_spill_slots(const MachineFunction& function, const MachineLiveness& liveness);

}  // namespace scoria::codegen
