// From SPIR-V's graph of blocks to the IR's tree of constructs.
//
// The walk follows branches from the first block, so the order of blocks does not matter and unreachable ones are
// never seen. While a construct is open, the block that follows it is marked, and a branch there is an `exit`.
#pragma once

#include "spirv_to_ir/body/blocks.h"

namespace scoria::spirv {

// Fills the IR block at the cursor, up to and including its terminator.
void translate_control_flow(Context& context, Block& first);

}  // namespace scoria::spirv
