// Finds the samples that a convex shape covers, and tests them.
#pragma once

#include "engine/raster/covered_quad.h"
#include "engine/raster/depth_stencil.h"
#include "engine/raster/edges.h"

SCORIA_BEGIN_AVX2
namespace scoria::engine {

struct Sampling {
  uint32_t samples = 1;
  uint32_t mask = 1;
  DepthStencil tests;
};

// Writes the quads in which some sample passes, and returns their end. There must be room for one quad more than a tile
// has.
CoveredQuad* cover(const Edges& edges, const fixed_function::Primitive& primitive, const Sampling& sampling,
                   CoveredQuad* quads);

}  // namespace scoria::engine
SCORIA_END_AVX2
