#include "engine/raster/coverage.h"

#include <array>

SCORIA_BEGIN_AVX2
namespace scoria::engine {
namespace {

using fixed_function::Primitive;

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
  std::array<int32_t, 2> of_row(Int4 values) const {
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

// It has these depth and stencil tests inlined. What its loops read is copied, since a store to a texel could be to
// anything else.
template <uint32_t EdgeCount, uint32_t Samples, Tests Kind>
class Scan {
 public:
  Scan(const Edges& edges, const Primitive& primitive, const Sampling& sampling)
      : edges_(edges),
        box_(edges.box),
        left_(edges.left()),
        top_(edges.top()),
        primitive_(primitive),
        sampling_(sampling),
        depth_plane_(sampling.tests.depth_plane()) {
#pragma GCC unroll 4
    for (uint32_t edge = 0; edge < EdgeCount; ++edge) {
      per_x_[edge] = splat(edges.per_x[edge]);
      per_y_[edge] = splat(edges.per_y[edge]);
      const Int8 change = lane_columns() * per_x_[edge] + (-lane_rows() & per_y_[edge]);
      for (uint32_t sample = 0; sample < Samples; ++sample)
        row_values_[sample][edge] = change + edges.starts[sample][edge];
    }
    for (uint32_t sample = 0; sample < Samples; ++sample)
      depth_[sample] = DepthPlane(primitive, sample_place(Samples, sample));
  }

  CoveredQuad* run(CoveredQuad* quads) {
    const int32_t width = box_.right - left_;
    if (width <= 4 * block_width) {
      for (int32_t y = top_; y < box_.bottom; y += block_height) quads = scan_row(y, 0, width, quads);
      return quads;
    }
    Int4 greatest = edges_.starts[0];
    for (uint32_t sample = 1; sample < Samples; ++sample) greatest = max(greatest, edges_.starts[sample]);
    const Int4 across = max(edges_.per_x * (width - 1), Int4{}) + max(edges_.per_y * (box_.bottom - top_ - 1), Int4{});
    if (signs(greatest + across) != 0) return quads;

    // All are found first, so that no row waits for its own.
    const Spans spans(edges_, width);
    const Int4 per_row = edges_.per_y * block_height;
    std::array<std::array<int32_t, 2>, tile_height / block_height> rows;
    auto* row = rows.data();
    for (int32_t y = top_; y < box_.bottom; y += block_height, greatest += per_row) *row++ = spans.of_row(greatest);
    row = rows.data();
    for (int32_t y = top_; y < box_.bottom; y += block_height, ++row) quads = scan_row(y, (*row)[0], (*row)[1], quads);
    return quads;
  }

 private:
  // The next one. `first` and `end` count from left_.
  [[gnu::always_inline]] CoveredQuad* scan_row(int32_t y, int32_t first, int32_t end, CoveredQuad* quads) {
    const Int8 rows = lane_rows() + y;
    const Int8 rows_outside = (rows - box_.top) | (box_.bottom - 1 - rows);
    Int8 values[Samples][EdgeCount];
#pragma GCC unroll 4
    for (uint32_t edge = 0; edge < EdgeCount; ++edge) {
      for (uint32_t sample = 0; sample < Samples; ++sample) {
        values[sample][edge] = row_values_[sample][edge] + per_x_[edge] * first;
        row_values_[sample][edge] += per_y_[edge] * block_height;
      }
    }

    Int8 columns = lane_columns() + (left_ + first);
    for (int32_t x = left_ + first; x < left_ + end; x += block_width, columns += block_width) {
      const Int8 outside_box = rows_outside | (columns - box_.left) | (box_.right - 1 - columns);
      uint64_t left_coverage = 0;
      uint64_t right_coverage = 0;
      for (uint32_t sample = 0; sample < Samples; ++sample) {
        Int8 outside = outside_box;
#pragma GCC unroll 4
        for (uint32_t edge = 0; edge < EdgeCount; ++edge) {
          outside |= values[sample][edge];
          values[sample][edge] += per_x_[edge] * block_width;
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
    if constexpr (Kind == Tests::none) {
      return covered;
    } else if constexpr (Kind == Tests::any) {
      return sampling_.tests.test(place, depth, covered, primitive_.front_facing);
    } else {
      return sampling_.tests.test_depth<Kind>(depth_plane_, place, depth, covered);
    }
  }

  // Without a branch, which edges and depth would make unpredictable.
  static CoveredQuad* append(CoveredQuad* quads, uint32_t corner, uint64_t coverage) {
    static_assert(offsetof(CoveredQuad, y) == 2 && offsetof(CoveredQuad, coverage) == 4);
    store(quads, corner | coverage << 32);
    return quads + (coverage != 0);
  }

  const Edges& edges_;
  const Box box_;
  const int32_t left_;
  const int32_t top_;
  const Primitive& primitive_;
  const Sampling& sampling_;
  const DepthStencil::Plane depth_plane_;
  Int8 per_x_[EdgeCount];
  Int8 per_y_[EdgeCount];
  Int8 row_values_[Samples][EdgeCount];  // In the first block of the next row.
  DepthPlane depth_[Samples];
};

template <uint32_t EdgeCount, uint32_t Samples, Tests Kind>
[[gnu::flatten, gnu::noinline]] CoveredQuad* scan(const Edges& edges, const Primitive& primitive,
                                                  const Sampling& sampling, CoveredQuad* quads) {
  return Scan<EdgeCount, Samples, Kind>(edges, primitive, sampling).run(quads);
}

}  // namespace

CoveredQuad* cover(const Edges& edges, const Primitive& primitive, const Sampling& sampling, CoveredQuad* quads) {
  const auto with = [&](auto scanner) { return scanner(edges, primitive, sampling, quads); };
  const Tests kind = sampling.tests.kind();
  if (sampling.samples > 1) {
    if (kind == Tests::depth_24) return with(scan<4, 4, Tests::depth_24>);
    return with(kind == Tests::depth_float ? scan<4, 4, Tests::depth_float> : scan<4, 4, Tests::any>);
  }
  if (!(sampling.mask & 1)) return quads;
  if (!edges.is_triangle) return with(scan<4, 1, Tests::any>);
  if (kind == Tests::depth_float) return with(scan<3, 1, Tests::depth_float>);
  if (kind == Tests::depth_24) return with(scan<3, 1, Tests::depth_24>);
  if (kind == Tests::depth_16) return with(scan<3, 1, Tests::depth_16>);
  return with(kind == Tests::none ? scan<3, 1, Tests::none> : scan<3, 1, Tests::any>);
}

}  // namespace scoria::engine
SCORIA_END_AVX2
