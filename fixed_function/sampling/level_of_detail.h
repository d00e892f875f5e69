// Vulkan's "Scale Factor Operation, LOD Operation and Image Level(s) Selection".
#pragma once

#include "fixed_function/sampling/footprint.h"

namespace scoria::fixed_function::sampling {

struct LevelOfDetail {
  Float unclamped;  // With the biases.
  Float clamped;    // To the limits of the sampler and the instruction.
  Float level;      // And to the view's levels.
  // An anisotropic filter spreads this many probes along this line, in normalized coordinates.
  Float probes;
  std::array<Float, 2> major_axis;
};

LevelOfDetail find_level_of_detail(const Texture& t, const Rows& rows, const Point& point);

}  // namespace scoria::fixed_function::sampling
