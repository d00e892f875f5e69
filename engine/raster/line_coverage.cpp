// A convex shape gives the candidates. The stipple and the smoothing then thin those out, and the tests come last.
#include "engine/raster/line_coverage.h"

#include <cmath>

SCORIA_BEGIN_AVX2
namespace scoria::engine {
namespace {

using fixed_function::Primitive;
using fixed_function::Quad;

constexpr uint32_t quad_lanes = 0xf;

// The ends, each moved outwards by `along`, and to both sides by `across`.
Shape parallelogram(const StyledLine& line, StyledLine::Point along, StyledLine::Point across) {
  const auto corners = [&](size_t axis) {
    return Int4{line.from[axis], line.to[axis], line.to[axis], line.from[axis]} + Int4{-1, 1, 1, -1} * along[axis] +
           Int4{1, 1, -1, -1} * across[axis];
  };
  const int64_t turn = int64_t{line.to[1] - line.from[1]} * across[0] - int64_t{line.to[0] - line.from[0]} * across[1];
  return {corners(0), corners(1), false, turn > 0};
}

// A band as high as the line is wide, which holds that many centres of each column. The box cuts off its ends.
Edges bresenham_edges(const StyledLine& line, const Box& box) {
  StyledLine::Point across = {};
  across[1 - line.major_axis] = static_cast<int32_t>(line.width) * subpixels / 2;
  Edges edges;
  edges.set_up(parallelogram(line, {}, across), box, 1);
  for (Int4* lanes : {&edges.per_x, &edges.per_y, &edges.starts[0]}) {
    *lanes = __builtin_shufflevector(*lanes, *lanes, 0, 2, 0, 2);
  }
  edges.is_triangle = true;  // The first three are enough.
  return edges;
}

// The rectangle, half a pixel larger on every side.
Edges smooth_edges(const StyledLine& line, const Box& box) {
  const auto scaled = [](double x, double y, double pixels) {
    const auto snap = [&](double part) -> int32_t { return std::lrint(part * pixels * subpixels); };
    return StyledLine::Point{snap(x), snap(y)};
  };
  const auto [x, y] = line.direction;
  Edges edges;
  edges.set_up(parallelogram(line, scaled(x, y, 0.5), scaled(-y, x, line.width / 2 + 0.5)), box, 1);
  return edges;
}

class Styler {
 public:
  Styler(const StyledLine& line, LineStipple stipple, double counter, const Sampling& sampling)
      : line_(line), stipple_(stipple), counter_(std::fmod(counter, stipple_period(stipple))), sampling_(sampling) {}

  uint32_t coverage(const CoveredQuad& candidate) const {
    uint32_t covered = 0;
    if (line_.mode == LineMode::rectangular) {
      for (uint32_t sample = 0; sample < sampling_.samples; ++sample) {
        covered |= dashes(candidate, sample_place(sampling_.samples, sample)) << 4 * sample;
      }
      return covered & candidate.coverage;
    }
    // These two cover a pixel whole or not at all.
    uint32_t lanes = candidate.coverage & dashes(candidate, sample_place(1, 0));
    if (line_.mode == LineMode::smooth) {
      const Int4 fades = fades_of(candidate);
      lanes &= signs(fades < int32_t{Quad::full_fade});
      covered = (fades[0] | fades[1] << 4 | fades[2] << 8 | fades[3] << 12) << Quad::sample_bits;
    }
    for (uint32_t sample = 0; sample < sampling_.samples; ++sample) {
      if (sampling_.mask >> sample & 1) covered |= lanes << 4 * sample;
    }
    return covered;
  }

 private:
  // From the line's start to a place in each pixel, in the direction (x, y).
  Float4 distances(const CoveredQuad& quad, std::array<int, 2> place, double x, double y) const {
    const double first =
        (quad.x + place[0] / 16.0 - line_.start[0]) * x + (quad.y + place[1] / 16.0 - line_.start[1]) * y;
    return to_float(Double4{0, x, y, x + y} + first);
  }

  // A bit for each lane that the stipple keeps.
  uint32_t dashes(const CoveredQuad& quad, std::array<int, 2> place) const {
    if (stipple_.is_solid()) return quad_lanes;
    const Float4 along = distances(quad, place, line_.direction[0], line_.direction[1]);
    const Double4 counters = clamp(to_double(along), splat(0.0), splat(line_.length - 1.0 / subpixels)) + counter_;
    const Int4 bits = floor(counters / static_cast<double>(stipple_.factor)) & int32_t{stipple_bits - 1};
    return signs((Int4{} + stipple_.pattern) << (31 - bits));
  }

  // Each pixel is taken as a unit square that is turned to lie along the line.
  Int4 fades_of(const CoveredQuad& quad) const {
    const auto overlap = [](Float4 middle, float low, float high) {
      return clamp(middle + 0.5F, Float4{} + low, Float4{} + high) -
             clamp(middle - 0.5F, Float4{} + low, Float4{} + high);
    };
    const auto [x, y] = line_.direction;
    const Float4 along = overlap(distances(quad, sample_place(1, 0), x, y), 0, line_.length);
    const Float4 across = overlap(distances(quad, sample_place(1, 0), -y, x), -line_.width / 2, line_.width / 2);
    return int32_t{Quad::full_fade} - nearest(along * across * float{Quad::full_fade});
  }

  const StyledLine& line_;
  LineStipple stipple_;
  double counter_;
  const Sampling& sampling_;
};

// Takes the samples that fail out of its coverage. It is tested as one half of its block.
void test(CoveredQuad& quad, const Primitive& primitive, const Sampling& sampling) {
  const uint32_t left = quad.x & -block_width;
  for (uint32_t sample = 0; sample < sampling.samples; ++sample) {
    const uint32_t lanes = quad.coverage >> 4 * sample & quad_lanes;
    if (lanes == 0) continue;
    const Int8 covered = splat(static_cast<int32_t>(lanes << 2 * (quad.x - left)))
                         << Int8{31, 30, 29, 28, 27, 26, 25, 24};
    const DepthPlane plane(primitive, sample_place(sampling.samples, sample));
    const Float8 depth = plane.at(lane_columns() + static_cast<int32_t>(left), lane_rows() + quad.y);
    const uint32_t passed = signs(sampling.tests.test({left, quad.y, sample}, depth, covered, primitive.front_facing));
    quad.coverage ^= (lanes & ~(passed | passed >> 4)) << 4 * sample;
  }
}

}  // namespace

CoveredQuad* cover_line(const Outline& rectangle, const Bin& bin, const RasterState& state, const Edges& plain,
                        const Primitive& primitive, const Sampling& sampling, CoveredQuad* quads) {
  const StyledLine line(rectangle, state);
  const bool is_sampled = line.mode == LineMode::rectangular;
  const Edges edges = is_sampled                      ? plain
                      : line.mode == LineMode::smooth ? smooth_edges(line, plain.box)
                                                      : bresenham_edges(line, plain.box);
  if (line.mode == LineMode::bresenham && sampling.samples == 1 && state.stipple.is_solid()) {
    return cover(edges, primitive, sampling, quads);
  }

  const Sampling untested = is_sampled ? Sampling{sampling.samples, sampling.mask} : Sampling();
  const double counter = rectangle.stipple_start + (rectangle.continues_stipple ? bin.stipple_start : 0);
  const Styler styler(line, state.stipple, counter, sampling);
  CoveredQuad* kept = quads;
  for (CoveredQuad quad : std::span(quads, cover(edges, primitive, untested, quads))) {
    quad.coverage = styler.coverage(quad);
    if (!sampling.tests.is_idle()) test(quad, primitive, sampling);
    if (quad.samples() != 0) *kept++ = quad;
  }
  return kept;
}

}  // namespace scoria::engine
SCORIA_END_AVX2
