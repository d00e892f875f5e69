// Chooses what is in registers where control flow meets: at merges, and at loop headers.
#pragma once

#include <span>

#include "codegen/machine_liveness.h"
#include "codegen/register_allocator.h"

namespace scoria::codegen {

// `state` without what is dead on entry to `block`.
RegisterState live_part(RegisterState state, const MachineLiveness& liveness, BlockId block);

// `exit_states` must hold the state at the end of every earlier block.
RegisterState choose_entry_state(const MachineFunction& function, const RegisterFile& file,
                                 const MachineLiveness& liveness, BlockId block,
                                 std::span<const RegisterState> exit_states);

}  // namespace scoria::codegen
