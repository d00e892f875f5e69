// Finds the samples that a styled line covers, and tests them.
#pragma once

#include "engine/raster/coverage.h"
#include "engine/raster/styled_line.h"

SCORIA_BEGIN_AVX2
namespace scoria::engine {

// As cover() does. `plain` is the edges of the line's rectangle, and its box is the part of the line's bounds to draw.
CoveredQuad* cover_line(const Outline& rectangle, const Bin& bin, const RasterState& state, const Edges& plain,
                        const fixed_function::Primitive& primitive, const Sampling& sampling, CoveredQuad* quads);

}  // namespace scoria::engine
SCORIA_END_AVX2
