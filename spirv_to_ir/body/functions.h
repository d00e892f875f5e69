// Functions, calls and returns. Parameters are flattened, and a result comes back through a pointer that is passed
// before them.
#pragma once

#include "spirv_to_ir/context.h"

namespace scoria::spirv {

// Translates the entry point and each function that it reaches.
void translate_functions(Context& context, Id entry_point);

void translate_call(Context& context, const Instruction& instruction);
// OpReturn or OpReturnValue.
void translate_return(Context& context, const Instruction& instruction);

}  // namespace scoria::spirv
