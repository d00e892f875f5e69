// The edge functions of a convex shape, in fixed point.
#pragma once

#include "engine/raster/block.h"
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

// One in each lane. A sample is inside where all are at least 0.
struct Edges {
  // `pixels` is inside one tile.
  [[gnu::always_inline]] void set_up(const Shape& shape, const Box& pixels, uint32_t samples) {
    const auto next = (__m128i)(shape.is_triangle ? Int4{1, 2, 0, 1} : Int4{1, 2, 3, 0});
    const int32_t flip = shape.is_clockwise ? 0 : -1;
    per_x = ((shape.y - (Int4)_mm_permutevar_ps((Float4)shape.y, next)) ^ flip) - flip;
    per_y = (((Int4)_mm_permutevar_ps((Float4)shape.x, next) - shape.x) ^ flip) - flip;
    box = pixels;
    is_triangle = shape.is_triangle;
    for (uint32_t sample = 0; sample < samples; ++sample) {
      const auto [x, y] = sample_place(samples, sample);
      starts[sample] =
          at(left() * subpixels + x * subpixels / 16 - shape.x, top() * subpixels + y * subpixels / 16 - shape.y);
    }
  }

  // Of the box's first block.
  int32_t left() const { return box.left & -block_width; }
  int32_t top() const { return box.top & -block_height; }

  Int4 per_x;  // From one pixel to the next.
  Int4 per_y;
  Int4 starts[fixed_function::four_samples.size()];  // At each sample of the pixel at left() and top().
  Box box;
  bool is_triangle;

 private:
  // At a distance in subpixels from each edge's first corner, and divided by their number in a pixel. Doubles hold the
  // products exactly. A sample on an edge is inside only if that is a top or a left one.
  Int4 at(Int4 x, Int4 y) const {
    const Int4 bias = ~((per_x > 0) | ((per_x == 0) & (per_y > 0)));
    constexpr int32_t small = 1 << 15;  // Two products of numbers below it fit 32 bits.
    if (signs((abs(per_x) | abs(per_y) | abs(x) | abs(y)) >= small) == 0)
      return (per_x * x + per_y * y + bias) >> subpixel_bits;
    const Double4 exact = fma(to_double(per_x), to_double(x), fma(to_double(per_y), to_double(y), to_double(bias)));
    return floor(clamp(exact * (1.0 / subpixels), splat(-double{edge_limit}), splat(double{edge_limit})));
  }
};

}  // namespace scoria::engine
SCORIA_END_AVX2
