// From clip coordinates to the window. Whole and clipped primitives share it, so that they meet without a crack.
#pragma once

#include <cfloat>

#include "engine/raster/draw_setup.h"
#include "engine/raster/simd.h"

SCORIA_BEGIN_AVX2
namespace scoria::engine {

// The least z / w in the view volume.
inline float near_plane(const RasterState& state) { return state.near_is_minus_one ? -1 : 0; }

class Projection {
 public:
  explicit Projection(const DrawSetup& setup)
      : scale_(load<Float4>(&setup.scale)),
        offset_(load<Float4>(&setup.offset)),
        low_{guard_low, guard_low, setup.state().clips_depth ? near_plane(setup.state()) : -FLT_MAX, FLT_MIN},
        high_{guard_high, guard_high, setup.state().clips_depth ? 1 : FLT_MAX, FLT_MAX} {}

  // Gives `outside` unless the position is in the guard band, between the depth planes and in front of the eye.
  void project(Float4 clip, void* window_position) const {
    const Float4 divided = divide(clip);
    const Float4 window = fma(divided, scale_, offset_);
    const Float4 tested = _mm_blend_ps(window, divided, 0b1100);
    const bool is_inside = signs((tested >= low_) & (tested <= high_)) == 0b1111;
    store(window_position, is_inside ? snap(window) : Int4{WindowPosition::outside});
  }

  // For a position that is inside but for rounding.
  WindowPosition project_clipped(Float4 clip) const {
    const Float4 window = fma(divide(clip), scale_, offset_);
    const Int4 snapped = snap(_mm_blend_ps(clamp(window, low_, high_), window, 0b0100));
    return load<WindowPosition>(&snapped);
  }

 private:
  static Float4 divide(Float4 clip) { return _mm_blend_ps(clip, Float4{} + 1, 0b1000) / clip[3]; }
  static Int4 snap(Float4 window) { return (Int4)_mm_blend_ps((Float4)nearest(window), window, 0b1100); }

  Float4 scale_;
  Float4 offset_;
  Float4 low_;
  Float4 high_;
};

// Fills in row 0 of each shaded vertex, for the viewport that it names.
void project_vertices(fixed_function::Row* vertices, uint32_t count, const DrawSetup& setup);

}  // namespace scoria::engine
SCORIA_END_AVX2
