#include "engine/raster/coverage.h"

#include <utility>

SCORIA_BEGIN_AVX2
namespace scoria::engine {
namespace {

using fixed_function::Primitive;
using fixed_function::Quad;

// One in each lane. A sample is inside where all are at least 0.
class Edges {
 public:
  explicit Edges(const Shape& shape) : x_(shape.x), y_(shape.y) {
    const Int4 next = shape.is_triangle ? Int4{1, 2, 0, 1} : Int4{1, 2, 3, 0};
    const int32_t flip = shape.is_clockwise ? 0 : -1;
    per_x = ((y_ - (Int4)_mm_permutevar_ps((Float4)y_, (__m128i)next)) ^ flip) - flip;
    per_y = (((Int4)_mm_permutevar_ps((Float4)x_, (__m128i)next) - x_) ^ flip) - flip;
  }

  // At a place in subpixels, and divided by their number, so that it changes by per_x from one pixel to the next.
  // Doubles hold the products exactly. A sample on an edge is inside only if that is a top or a left one.
  Int4 at(int32_t x, int32_t y) const {
    const Int4 bias = ~((per_x > 0) | ((per_x == 0) & (per_y > 0)));
    const Double4 exact =
        fma(to_double(per_x), to_double(x - x_), fma(to_double(per_y), to_double(y - y_), to_double(bias)));
    return floor(clamp(exact * (1.0 / subpixels), splat(-double{edge_limit}), splat(double{edge_limit})));
  }

  Int4 per_x;
  Int4 per_y;

 private:
  Int4 x_;
  Int4 y_;
};

// Narrows each row of blocks of a wide box to those that the shape may touch.
class Spans {
 public:
  Spans(const Edges& edges, int32_t width)
      : width_(width),
        to_lower_row_(max(edges.per_y, Int4{})),
        rises_(edges.per_x > 0),
        falls_(edges.per_x < 0),
        columns_per_unit_(-1 / to_float(edges.per_x | ((edges.per_x == 0) & 1))) {}

  // From the edges' greatest values in the row's first pixel. The first column is that of a block.
  std::pair<int32_t, int32_t> of_row(Int4 values) const {
    const Float4 crossings = to_float(values + to_lower_row_) * columns_per_unit_;
    const Int4 columns = nearest(clamp(crossings, Float4{} - 2, Float4{} + static_cast<float>(width_ + 2)));
    Int4 first = (columns - 1) & rises_;
    Int4 end = falls_ ? columns + 2 : Int4{} + width_;
    first = max(first, __builtin_shufflevector(first, first, 2, 3, 0, 1));
    end = min(end, __builtin_shufflevector(end, end, 2, 3, 0, 1));
    return {std::max({first[0], first[1], 0}) & -block_width, std::min({end[0], end[1], width_})};
  }

 private:
  int32_t width_;
  Int4 to_lower_row_;
  Int4 rises_;
  Int4 falls_;
  Float4 columns_per_unit_;
};

template <uint32_t EdgeCount, uint32_t Samples>
class Scan {
 public:
  Scan(const Edges& edges, const Box& box, const Primitive& primitive, const Sampling& sampling)
      : edges_(edges),
        box_(box),
        left_(box.left & -block_width),
        top_(box.top & -block_height),
        primitive_(primitive),
        sampling_(sampling) {
    for (uint32_t sample = 0; sample < Samples; ++sample) {
      const std::array place = sample_place(Samples, sample);
      starts_[sample] =
          edges.at(left_ * subpixels + place[0] * subpixels / 16, top_ * subpixels + place[1] * subpixels / 16);
      depth_[sample] = DepthPlane(primitive, place);
    }
  }

  Quad* run(Quad* quads) const {
    const int32_t width = box_.right - left_;
    if (width <= 4 * block_width) {
      for (int32_t y = top_; y < box_.bottom; y += block_height) quads = scan_row(y, 0, width, quads);
      return quads;
    }
    Int4 greatest = starts_[0];
    for (uint32_t sample = 1; sample < Samples; ++sample) greatest = max(greatest, starts_[sample]);
    const Int4 across = max(edges_.per_x * (width - 1), Int4{}) + max(edges_.per_y * (box_.bottom - top_ - 1), Int4{});
    if (signs(greatest + across) != 0) return quads;

    const Spans spans(edges_, width);
    for (int32_t y = top_; y < box_.bottom; y += block_height) {
      const auto [first, end] = spans.of_row(greatest + edges_.per_y * (y - top_));
      quads = scan_row(y, first, end, quads);
    }
    return quads;
  }

 private:
  // `first` and `end` count from left_.
  [[gnu::always_inline]] Quad* scan_row(int32_t y, int32_t first, int32_t end, Quad* quads) const {
    const Int8 rows = lane_rows() + y;
    const Int8 rows_outside = (rows - box_.top) | (box_.bottom - 1 - rows);
    Int8 values[Samples][EdgeCount];
#pragma GCC unroll 4
    for (uint32_t edge = 0; edge < EdgeCount; ++edge) {
      const Int8 change = (lane_columns() + first) * edges_.per_x[edge] + (rows - top_) * edges_.per_y[edge];
      for (uint32_t sample = 0; sample < Samples; ++sample) values[sample][edge] = change + starts_[sample][edge];
    }

    const bool has_tests = !sampling_.tests.is_idle();
    Int8 columns = lane_columns() + left_ + first;
    for (int32_t x = left_ + first; x < left_ + end; x += block_width, columns += block_width) {
      const Int8 outside_box = rows_outside | (columns - box_.left) | (box_.right - 1 - columns);
      uint64_t left_coverage = 0;
      uint64_t right_coverage = 0;
      for (uint32_t sample = 0; sample < Samples; ++sample) {
        Int8 outside = outside_box;
#pragma GCC unroll 4
        for (uint32_t edge = 0; edge < EdgeCount; ++edge) {
          outside |= values[sample][edge];
          values[sample][edge] += edges_.per_x[edge] * block_width;
        }
        if (Samples > 1 && !(sampling_.mask >> sample & 1)) continue;
        Int8 passed = ~outside;
        if (has_tests) {
          const DepthStencil::Place place = {static_cast<uint32_t>(x), static_cast<uint32_t>(y), sample};
          passed = sampling_.tests.test(place, depth_[sample].at(columns, rows), passed, primitive_.front_facing);
        }
        const uint32_t lanes = signs(passed);
        left_coverage |= (lanes & 0xf) << 4 * sample;
        right_coverage |= (lanes >> 4) << 4 * sample;
      }
      const uint32_t corner = x | y << 16;
      quads = append(quads, corner, left_coverage);
      quads = append(quads, corner + 2, right_coverage);
    }
    return quads;
  }

  // Without a branch, which edges and depth would make unpredictable.
  Quad* append(Quad* quads, uint32_t corner, uint64_t coverage) const {
    static_assert(offsetof(Quad, y) == 2 && offsetof(Quad, coverage) == 4);
    store(quads, corner | coverage << 32);
    quads->primitive = &primitive_;
    return quads + (coverage != 0);
  }

  const Edges edges_;
  const Box box_;
  const int32_t left_;
  const int32_t top_;
  const Primitive& primitive_;
  const Sampling& sampling_;
  Int4 starts_[Samples];
  DepthPlane depth_[Samples];
};

template <uint32_t EdgeCount, uint32_t Samples>
Quad* scan(const Shape& shape, const Box& box, const Primitive& primitive, const Sampling& sampling, Quad* quads) {
  return Scan<EdgeCount, Samples>(Edges(shape), box, primitive, sampling).run(quads);
}

}  // namespace

Quad* cover(const Shape& shape, const Box& box, const Primitive& primitive, const Sampling& sampling, Quad* quads) {
  if (sampling.samples > 1) return scan<4, 4>(shape, box, primitive, sampling, quads);
  if (!(sampling.mask & 1)) return quads;
  return (shape.is_triangle ? scan<3, 1> : scan<4, 1>)(shape, box, primitive, sampling, quads);
}

}  // namespace scoria::engine
SCORIA_END_AVX2
