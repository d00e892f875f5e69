// Checks the invariants that ir.h and opcodes.def state, in time linear in the shader's size.
#pragma once

#include "ir/ir.h"

namespace scoria::ir {

// Throws Error(ErrorKind::internal), which names the broken rule and the instruction as print_shader shows it.
void validate(const Shader& shader);

}  // namespace scoria::ir
