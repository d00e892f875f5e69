// Finds the samples that a convex shape covers, by edge functions in fixed point, and tests them.
#pragma once

#include "engine/raster/depth_stencil.h"
#include "engine/raster/window.h"

SCORIA_BEGIN_AVX2
namespace scoria::engine {

// In subpixels. A triangle has its first corner again as its fourth.
struct Shape {
  Int4 x;
  Int4 y;
  bool is_triangle;
  bool is_clockwise;
};

struct Sampling {
  uint32_t samples = 1;
  uint32_t mask = 1;
  DepthStencil tests;
};

// Writes the quads in which some sample passes, and returns their end. `box` is inside one tile. There must be room for
// one quad more than a tile has.
fixed_function::Quad* cover(const Shape& shape, const Box& box, const fixed_function::Primitive& primitive,
                            const Sampling& sampling, fixed_function::Quad* quads);

}  // namespace scoria::engine
SCORIA_END_AVX2
