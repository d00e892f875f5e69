// Clips a primitive to the guard band, the depth planes and its clip distances.
//
// Only positions are clipped. A new corner has weights of the primitive's vertices, so no varying is ever copied.
#pragma once

#include <array>
#include <span>

#include "engine/raster/bins.h"
#include "engine/raster/vertices/vertex_stage.h"

namespace scoria::engine {

inline constexpr uint32_t max_clip_distances = 8;

struct Polygon {
  static constexpr uint32_t max_planes = 6 + max_clip_distances;
  static constexpr uint32_t max_corners = 3 + max_planes;

  std::span<const Corner> corners() const { return {storage.data(), count}; }

  std::array<Corner, max_corners> storage;
  uint32_t count = 0;
};

// Whether they need no further work, being all beyond one side of the view volume, as much of a scene is.
bool are_out_of_sight(const ShadedPrimitives& shaded, const Draw& draw);

// What is left of a point, a line or a triangle: nothing if it is culled by a distance or its position is not finite.
Polygon clip(std::span<const fixed_function::Row* const> vertices, const DrawSetup& setup);

}  // namespace scoria::engine
