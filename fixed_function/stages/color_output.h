// Generates the writes of a step's colours to one attachment.
#pragma once

#include "fixed_function/stages/quad_step.h"
#include "fixed_function/stages/shader_body.h"
#include "fixed_function/stages/state.h"

namespace scoria::fixed_function {

struct ShadedColor {
  OutputWords first;
  OutputWords second;  // For dual-source blending.
  Coverage coverage;
  Int sample;  // The one that was shaded. It has a null value if whole pixels were.
};

// Returns whether nothing is left of what a covered texel held.
bool write_color(Generator& g, const QuadStep& step, const FragmentState& state, const ColorState& attachment,
                 const ShadedColor& color);

}  // namespace scoria::fixed_function
