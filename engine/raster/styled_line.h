// The geometry of a line that is not just a solid rectangle: one of Bresenham's, a smooth one, or a stippled one.
#pragma once

#include <array>

#include "engine/raster/bins.h"

namespace scoria::engine {

inline bool has_styled_lines(const RasterState& state) {
  return state.line_mode != LineMode::rectangular || !state.stipple.is_solid();
}

inline constexpr uint32_t stipple_bits = 16;
inline double stipple_period(LineStipple stipple) { return stipple_bits * stipple.factor; }

// In pixels.
float line_width(const RasterState& state);

struct StyledLine {
  using Point = std::array<int32_t, 2>;  // In subpixels.

  // Of a line's rectangle, which has an area.
  StyledLine(const Outline& rectangle, const RasterState& state);

  // It holds every pixel that the line touches, and cuts off a Bresenham line's ends exactly.
  Box bounds() const;

  LineMode mode;
  float width;
  Point from;
  Point to;
  uint32_t major_axis;
  // The stipple counter is the distance from `start` in `direction`, and `length` is where that ends. All are in
  // pixels. For a Bresenham line they are whole numbers, and the direction is the major axis.
  std::array<double, 2> start;
  std::array<double, 2> direction;
  double length;

 private:
  int32_t boundary_before(Point point) const;
};

}  // namespace scoria::engine
