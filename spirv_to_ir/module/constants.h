// Constants. Specialisation happens here, so nothing later tells the two kinds apart.
#pragma once

#include "spirv_to_ir/context.h"

namespace scoria::spirv {

// Returns false if the instruction declares no constant.
bool declare_constant(Context& context, const Instruction& instruction);

}  // namespace scoria::spirv
