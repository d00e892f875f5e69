// Places in the framebuffer: boxes of pixels, tiles, and the guard band.
#pragma once

#include <algorithm>
#include <cstdint>

#include "engine/raster/draw.h"

namespace scoria::engine {

inline constexpr int32_t subpixels = 1 << subpixel_bits;
inline constexpr int32_t tile_width = 128;
inline constexpr int32_t tile_height = 64;

// Primitives are clipped only where they leave the framebuffer by more than this many pixels.
inline constexpr int32_t guard_margin = 2048;
inline constexpr int32_t guard_low = -guard_margin * subpixels;
inline constexpr int32_t guard_high = (max_framebuffer_side + guard_margin) * subpixels;

// No edge function changes by this much across a tile, so one that is clamped to it keeps its sign, in 32 bits.
inline constexpr int32_t edge_limit = 1 << 30;
static_assert(int64_t{guard_high - guard_low} * (tile_width + tile_height) < edge_limit);
static_assert(max_point_size / 2 < guard_margin && max_line_width / 2 < guard_margin);

// Without its right and bottom sides.
struct alignas(16) Box {
  int32_t left = 0;
  int32_t top = 0;
  int32_t right = 0;
  int32_t bottom = 0;

  static Box of(const VkRect2D& rect) {
    const auto cut = [](int64_t place) -> int32_t { return std::clamp<int64_t>(place, 0, max_framebuffer_side); };
    const auto [x, y] = rect.offset;
    return {cut(x), cut(y), cut(int64_t{x} + rect.extent.width), cut(int64_t{y} + rect.extent.height)};
  }

  uint32_t width() const { return right - left; }
  uint32_t height() const { return bottom - top; }
  bool is_empty() const { return left >= right || top >= bottom; }
  bool contains(int32_t x, int32_t y) const { return x >= left && x < right && y >= top && y < bottom; }

  Box operator&(const Box& other) const {
    return {std::max(left, other.left), std::max(top, other.top), std::min(right, other.right),
            std::min(bottom, other.bottom)};
  }
  Box operator|(const Box& other) const {
    if (is_empty() || other.is_empty()) return is_empty() ? other : *this;
    return {std::min(left, other.left), std::min(top, other.top), std::max(right, other.right),
            std::max(bottom, other.bottom)};
  }
};

// Row 0 of a shaded vertex.
struct alignas(16) WindowPosition {
  // In place of x, for a vertex that a clip plane or a cull distance may cut off.
  static constexpr int32_t outside = INT32_MIN;

  int32_t x;  // In subpixels.
  int32_t y;
  float depth;
  float inverse_w;
};

// Twice a triangle's area, which is positive if it runs clockwise in the framebuffer.
inline int64_t double_area(const WindowPosition& a, const WindowPosition& b, const WindowPosition& c) {
  return int64_t{b.x - a.x} * (c.y - a.y) - int64_t{c.x - a.x} * (b.y - a.y);
}

}  // namespace scoria::engine
