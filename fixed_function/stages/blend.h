// Generates blending and the logic operations.
#pragma once

#include <array>

#include "fixed_function/formats/conversion.h"
#include "fixed_function/stages/state.h"

namespace scoria::fixed_function {

using Rgba = std::array<Float, 4>;

struct BlendInputs {
  Rgba source;
  Rgba second_source;
  Rgba constants;
};

// The words of the texel that results from blending into `destination`. For an unsigned normalised format the two
// sources are already in [0, 1].
TexelWords blend(Generator& g, const ColorState& state, const BlendInputs& inputs, const TexelWords& destination);

Int apply_logic_op(VkLogicOp op, Int source, Int destination);
// For a VkLogicOp that is known only when the code runs.
Int apply_logic_op(Int op, Int source, Int destination);

}  // namespace scoria::fixed_function
