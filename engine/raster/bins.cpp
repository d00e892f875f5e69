#include "engine/raster/bins.h"

#include <memory>
#include <utility>

#include "engine/raster/clipper.h"
#include "engine/raster/vertices/splitter.h"
#include "support/bits.h"

namespace scoria::engine {
namespace {

// About what a core's share of the last cache holds. More saves passes over the tiles, but is read back from memory.
constexpr size_t budget_per_thread = 1 << 20;

// For the job that each thread may still finish. Pages that are never touched cost nothing.
constexpr size_t reserve_per_thread = 4 << 20;

// A clipped triangle becomes at most one outline for each of its corners.
constexpr size_t most_outlines = max_job_primitives * Polygon::max_corners;
static_assert(most_outlines < BinnedPrimitive::no_outline);

template <typename T>
const T* move_to(BinMemory& memory, std::vector<T>& items) {
  const T* copy = memory.copy<T>(items).data();
  items.clear();
  return copy;
}

Box tiles_of(const std::array<int16_t, 4>& pixels) {
  const auto tile = [&](size_t side, uint32_t size) -> int32_t {
    return (pixels[side] + side / 2 * (size - 1)) / size;
  };
  return {tile(0, tile_width), tile(1, tile_height), tile(2, tile_width), tile(3, tile_height)};
}

Box tiles_of(std::span<const BinnedPrimitive> primitives) {
  std::array<int16_t, 4> all = primitives[0].bounds;
  for (const BinnedPrimitive& primitive : primitives) {
    const auto& [left, top, right, bottom] = primitive.bounds;
    all = {std::min(all[0], left), std::min(all[1], top), std::max(all[2], right), std::max(all[3], bottom)};
  }
  return tiles_of(all);
}

}  // namespace

BinMemory::BinMemory(unsigned threads)
    : budget_(threads * budget_per_thread), memory_(budget_ + threads * reserve_per_thread) {}

void BinMemory::clear() {
  used_ = 0;
  overflow_.clear();
}

void* BinMemory::allocate_bytes(size_t size) {
  if (size == 0) return nullptr;
  const size_t start = used_.fetch_add(align_up(size, HostMemory::alignment));
  if (start + size <= memory_.size()) return memory_.data() + start;
  const std::lock_guard lock(mutex_);
  return overflow_.emplace_back(size).data();
}

Bin OpenBin::close(BinMemory& memory) {
  Bin bin;
  if (!primitives.empty()) {
    bin.tiles = tiles_of(primitives);
    const size_t words = bin.words = divide_up<size_t>(primitives.size(), 64);
    const size_t all_words = (bin.tiles.width() + bin.tiles.height()) * words;
    uint64_t* columns = memory.allocate<uint64_t>(all_words);
    uint64_t* rows = columns + bin.tiles.width() * words;
    std::fill_n(columns, all_words, 0);
    for (size_t i = 0; i < primitives.size(); ++i) {
      const Box tiles = tiles_of(primitives[i].bounds);
      const uint64_t bit = uint64_t{1} << i % 64;
      for (int32_t x = tiles.left; x < tiles.right; ++x) columns[(x - bin.tiles.left) * words + i / 64] |= bit;
      for (int32_t y = tiles.top; y < tiles.bottom; ++y) rows[(y - bin.tiles.top) * words + i / 64] |= bit;
    }
    bin.bits = columns;
  }
  bin.primitives = move_to(memory, primitives);
  bin.draws = move_to(memory, draws);
  bin.outlines = move_to(memory, outlines);
  bin.clears = move_to(memory, clears);
  bin.stipple_end = std::exchange(stipple, {});
  return bin;
}

}  // namespace scoria::engine
