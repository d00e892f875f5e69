// Generates the operations of VK_EXT_blend_operation_advanced.
#pragma once

#include "fixed_function/stages/blend.h"

namespace scoria::fixed_function {

// `state.color` is an advanced equation, and stands for alpha too.
Rgba blend_advanced(Generator& g, const ColorState& state, const Rgba& source, const Rgba& destination);

}  // namespace scoria::fixed_function
