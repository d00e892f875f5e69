// What passes between the rasterizer and a fragment shader that is not fused with it: rows, each a word for every lane
// of a wave.
#pragma once

#include <array>
#include <cstdint>

#include "ir/io.h"

namespace scoria::ir {

inline constexpr uint32_t max_wave_lanes = 64;
using LaneRow = std::array<uint32_t, max_wave_lanes>;

namespace input_row {
enum : uint32_t {
  // The weights of vertices 1 and 2, at each SamplePlace.
  perspective = 0,
  linear = 6,
  planes = 12,      // At the centre: each perspective weight over w, and then 1 / w.
  frag_coord = 15,  // Four rows.
  count = 19,
};

constexpr uint32_t weights(Interpolation interpolation, SamplePlace place) {
  return (interpolation == Interpolation::linear ? linear : perspective) + 2 * static_cast<uint32_t>(place);
}
}  // namespace input_row

namespace output_row {
enum : uint32_t {
  colors = 0,  // Four rows for each location.
  dual_source = 32,
  depth = 36,
  stencil,
  sample_mask,
  coverage_alpha,
  alive,  // 0 for a lane that was discarded.
  count,
};
}  // namespace output_row

using InputRows = std::array<LaneRow, input_row::count>;
using OutputRows = std::array<LaneRow, output_row::count>;

}  // namespace scoria::ir
