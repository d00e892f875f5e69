// Finds the samples that a convex shape covers, and tests them.
#pragma once

#include "engine/raster/depth_stencil.h"
#include "engine/raster/edges.h"

SCORIA_BEGIN_AVX2
namespace scoria::engine {

struct Sampling {
  uint32_t samples = 1;
  uint32_t mask = 1;
  DepthStencil tests;
};

inline uint16_t covered_samples(const fixed_function::Quad& quad) { return quad.coverage; }

// Writes the quads in which some sample passes, and returns their end. There must be room for one quad more than a tile
// has.
fixed_function::Quad* cover(const Edges& edges, const fixed_function::Primitive& primitive, const Sampling& sampling,
                            fixed_function::Quad* quads);

}  // namespace scoria::engine
SCORIA_END_AVX2
