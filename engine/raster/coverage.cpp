#include "engine/raster/coverage.h"

#include <utility>

SCORIA_BEGIN_AVX2
namespace scoria::engine {
namespace {

using fixed_function::Primitive;
using fixed_function::Quad;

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

// Which depth and stencil tests a scan has inlined.
enum class Tests : uint8_t { none, depth_16, depth_32, any };

template <uint32_t EdgeCount, uint32_t Samples, Tests Kind>
class Scan {
 public:
  Scan(const Edges& edges, const Primitive& primitive, const Sampling& sampling)
      : edges_(edges),
        box_(edges.box),
        left_(edges.left()),
        top_(edges.top()),
        primitive_(primitive),
        sampling_(sampling) {
    for (uint32_t sample = 0; sample < Samples; ++sample)
      depth_[sample] = DepthPlane(primitive, sample_place(Samples, sample));
  }

  Quad* run(Quad* quads) const {
    const int32_t width = box_.right - left_;
    if (width <= 4 * block_width) {
      for (int32_t y = top_; y < box_.bottom; y += block_height) quads = scan_row(y, 0, width, quads);
      return quads;
    }
    Int4 greatest = edges_.starts[0];
    for (uint32_t sample = 1; sample < Samples; ++sample) greatest = max(greatest, edges_.starts[sample]);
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
    Int8 per_block[EdgeCount];
#pragma GCC unroll 4
    for (uint32_t edge = 0; edge < EdgeCount; ++edge) {
      per_block[edge] = splat(edges_.per_x[edge]) * block_width;
      const Int8 change = (lane_columns() + first) * edges_.per_x[edge] + (rows - top_) * edges_.per_y[edge];
      for (uint32_t sample = 0; sample < Samples; ++sample) values[sample][edge] = change + edges_.starts[sample][edge];
    }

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
          values[sample][edge] += per_block[edge];
        }
        if (Samples > 1 && !(sampling_.mask >> sample & 1)) continue;
        const DepthStencil::Place place = {static_cast<uint32_t>(x), static_cast<uint32_t>(y), sample};
        const uint32_t lanes = signs(test(place, depth_[sample].at(columns, rows), ~outside));
        left_coverage |= (lanes & 0xf) << 4 * sample;
        right_coverage |= (lanes >> 4) << 4 * sample;
      }
      const uint32_t corner = x | y << 16;
      quads = append(quads, corner, left_coverage);
      quads = append(quads, corner + 2, right_coverage);
    }
    return quads;
  }

  [[gnu::always_inline]] Int8 test(DepthStencil::Place place, Float8 depth, Int8 covered) const {
    const DepthStencil& tests = sampling_.tests;
    switch (Kind) {
      case Tests::none: return covered;
      case Tests::depth_16: return tests.test_depth<2>(place, depth, covered);
      case Tests::depth_32: return tests.test_depth<4>(place, depth, covered);
      default: return tests.test(place, depth, covered, primitive_.front_facing);
    }
  }

  // Without a branch, which edges and depth would make unpredictable.
  Quad* append(Quad* quads, uint32_t corner, uint64_t coverage) const {
    static_assert(offsetof(Quad, y) == 2 && offsetof(Quad, coverage) == 4);
    store(quads, corner | coverage << 32);
    quads->primitive = &primitive_;
    return quads + (coverage != 0);
  }

  const Edges& edges_;
  const Box& box_;
  const int32_t left_;
  const int32_t top_;
  const Primitive& primitive_;
  const Sampling& sampling_;
  DepthPlane depth_[Samples];
};

template <uint32_t EdgeCount, uint32_t Samples, Tests Kind>
[[gnu::flatten, gnu::noinline]] Quad* scan(const Edges& edges, const Primitive& primitive, const Sampling& sampling,
                                           Quad* quads) {
  return Scan<EdgeCount, Samples, Kind>(edges, primitive, sampling).run(quads);
}

}  // namespace

Quad* cover(const Edges& edges, const Primitive& primitive, const Sampling& sampling, Quad* quads) {
  const auto with = [&](auto scanner) { return scanner(edges, primitive, sampling, quads); };
  const size_t depth_bytes = sampling.tests.plain_depth_bytes();
  if (sampling.samples > 1) return with(depth_bytes == 4 ? scan<4, 4, Tests::depth_32> : scan<4, 4, Tests::any>);
  if (!(sampling.mask & 1)) return quads;
  if (!edges.is_triangle) return with(scan<4, 1, Tests::any>);
  if (depth_bytes == 4) return with(scan<3, 1, Tests::depth_32>);
  if (depth_bytes == 2) return with(scan<3, 1, Tests::depth_16>);
  return with(sampling.tests.is_idle() ? scan<3, 1, Tests::none> : scan<3, 1, Tests::any>);
}

}  // namespace scoria::engine
SCORIA_END_AVX2
