// What coverage gives for two by two pixels: the start of a fixed_function::Quad.
#pragma once

#include "engine/raster/window.h"

namespace scoria::engine {

inline constexpr uint32_t tile_quads = tile_width * tile_height / 4;

struct CoveredQuad {
  uint16_t x;
  uint16_t y;
  uint32_t coverage;

  uint16_t samples() const { return coverage; }
  // Below tile_quads.
  uint32_t place_in_tile() const { return y % tile_height / 2 * (tile_width / 2) + x % tile_width / 2; }
};

}  // namespace scoria::engine
