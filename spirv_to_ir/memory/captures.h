// Transform feedback: from an output's decorations to Shader::captures.
#pragma once

#include "spirv_to_ir/context.h"

namespace scoria::spirv {

// Records the captured words of an output whose leaves are the variables from `first_variable` on.
void record_captures(Context& context, Id id, const Type& type, uint32_t first_variable);

}  // namespace scoria::spirv
