#include "engine/raster/styled_line.h"

#include <cmath>

namespace scoria::engine {
namespace {

StyledLine::Point middle(const Corner& a, const Corner& b) {
  return {(a.position.x + b.position.x) / 2, (a.position.y + b.position.y) / 2};
}

}  // namespace

float line_width(const RasterState& state) {
  const float width = std::fmin(std::fmax(state.line_width, 1.0F), max_line_width);
  return state.line_mode == LineMode::bresenham ? std::floor(width + 0.5F) : width;
}

StyledLine::StyledLine(const Outline& rectangle, const RasterState& state)
    : mode(state.line_mode),
      width(line_width(state)),
      from(middle(rectangle.corners[0], rectangle.corners[3])),
      to(middle(rectangle.corners[1], rectangle.corners[2])),
      major_axis(std::abs(to[1] - from[1]) > std::abs(to[0] - from[0])),
      start{},
      direction{} {
  if (mode == LineMode::bresenham) {
    direction[major_axis] = to[major_axis] > from[major_axis] ? 1 : -1;
    start[major_axis] = boundary_before(from);
    length = std::max((boundary_before(to) - start[major_axis]) * direction[major_axis], 0.0);
    return;
  }
  const double x = to[0] - from[0];
  const double y = to[1] - from[1];
  const double distance = std::sqrt(x * x + y * y);
  start = {from[0] / double{subpixels}, from[1] / double{subpixels}};
  direction = {x / distance, y / distance};
  length = distance / subpixels;
}

// The diamond-exit rule: the side, across the major axis, at which the line enters the first pixel whose diamond it has
// not left by this point. Vulkan breaks ties by moving the point a little to the left, and still less upwards.
int32_t StyledLine::boundary_before(Point point) const {
  constexpr int32_t finer_bits = 2;
  constexpr int32_t pixel = subpixels << finer_bits;
  const uint32_t minor_axis = 1 - major_axis;
  point[minor_axis] -= (static_cast<int32_t>(width) - 1) * subpixels / 2;
  const Point moved = {(point[0] << finer_bits) - 2, (point[1] << finer_bits) - 1};
  const int32_t along = (moved[major_axis] & (pixel - 1)) - pixel / 2;
  const int32_t across = (moved[minor_axis] & (pixel - 1)) - pixel / 2;
  const bool in_diamond = std::abs(along) + std::abs(across) < pixel / 2;
  const int32_t own = moved[major_axis] >> (subpixel_bits + finer_bits);
  return own + (in_diamond ? direction[major_axis] < 0 : along > 0);
}

Box StyledLine::bounds() const {
  const int32_t margin = static_cast<int32_t>(width / 2) + 2;
  Point low;
  Point high;
  for (size_t axis = 0; axis < low.size(); ++axis) {
    low[axis] = (std::min(from[axis], to[axis]) >> subpixel_bits) - margin;
    high[axis] = (std::max(from[axis], to[axis]) >> subpixel_bits) + margin + 1;
  }
  if (mode == LineMode::bresenham) {
    low[major_axis] = start[major_axis] - (direction[major_axis] < 0 ? length : 0);
    high[major_axis] = low[major_axis] + length;
  }
  return {low[0], low[1], high[0], high[1]};
}

}  // namespace scoria::engine
