// What is worked out once for a draw in one view and viewport.
#pragma once

#include <bit>

#include "engine/raster/window.h"

namespace scoria::engine {

struct DrawSetup {
  DrawSetup(const RenderTarget& target, const Draw& draw, uint32_t view);

  // Whether its primitives may choose. If not, they are all in the first.
  bool has_many_viewports() const {
    return state().more_viewports && state().more_scissors && interface().extras_row != 0;
  }
  // The one that a vertex names, or the first if that is past the limit.
  uint32_t viewport_of(const fixed_function::Row* vertex) const {
    const auto index = std::bit_cast<uint32_t>(vertex[interface().extras_row][2]);
    return index < max_viewports ? index : 0;
  }
  void select_viewport(uint32_t index);
  const VkViewport& viewport() const {
    return viewport_index == 0 ? state().viewport : (*state().more_viewports)[viewport_index - 1];
  }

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
  const RenderTarget* target;
  uint32_t view;
  uint32_t viewport_index = 0;
  float depth_unit;  // The step of a fixed-point depth format, or 0.
  bool has_depth_bias;
  // (x / w, y / w, z / w, 1 / w) * scale + offset is the window position.
  fixed_function::Row scale;
  fixed_function::Row offset;
  // The render area, cut to the scissor and to the viewport. The guard band leaves the sides of the latter to this.
  Box bounds;
};

}  // namespace scoria::engine
