// Draws all that the bins hold for one tile, while the tile stays in cache.
#pragma once

#include <memory>
#include <span>

#include "engine/raster/bins.h"
#include "engine/tallies.h"
#include "engine/worker_pool.h"

namespace scoria::engine {

// One thread's.
class TileRenderer {
 public:
  TileRenderer();
  ~TileRenderer();

  struct Job {
    const RenderTarget& target;
    std::span<const Bin> bins;
    Tallies& tallies;
  };
  void render(const Job& job, int32_t tile_x, int32_t tile_y, Worker& worker);

 private:
  class Tile;
  struct Buffers;

  std::unique_ptr<Buffers> buffers_;
};

}  // namespace scoria::engine
