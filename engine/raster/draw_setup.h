// What is worked out once for a draw in one view.
#pragma once

#include "engine/raster/window.h"

namespace scoria::engine {

struct DrawSetup {
  DrawSetup(const RenderTarget& target, const Draw& draw, uint32_t view);

  const RasterState& state() const { return *draw->state; }
  const fixed_function::StageInterface& interface() const { return draw->code->interface; }

  bool is_front(int64_t area) const {
    return state().front_face == VK_FRONT_FACE_COUNTER_CLOCKWISE ? area < 0 : area > 0;
  }
  bool culls(int64_t area) const {
    return state().cull_mode & (is_front(area) ? VK_CULL_MODE_FRONT_BIT : VK_CULL_MODE_BACK_BIT);
  }
  // The depth bias of a triangle.
  float depth_offset(const WindowPosition& a, const WindowPosition& b, const WindowPosition& c) const;

  const Draw* draw;
  uint32_t view;
  float depth_unit;  // The step of a fixed-point depth format, or 0.
  bool has_depth_bias;
  // (x / w, y / w, z / w, 1 / w) * scale + offset is the window position.
  fixed_function::Row scale;
  fixed_function::Row offset;
  // The render area, cut to the scissor and to the viewport. The guard band leaves the sides of the latter to this.
  Box bounds;
};

}  // namespace scoria::engine
