// What the geometry phase leaves for the tiles.
//
// A job's primitives have no list for each tile. They have a bit in each column and each row of tiles that their bounds
// touch, and a tile takes those that are in both its column and its row. So order is kept without sorting, and the
// memory is bounded however large the primitives are.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "engine/host_memory.h"
#include "engine/raster/draw_setup.h"

namespace scoria::engine {

// Threads take from it until it is full, and then each may finish the job that it has begun.
class BinMemory {
 public:
  explicit BinMemory(unsigned threads);

  bool is_full() const { return used_.load(std::memory_order_relaxed) >= budget_; }
  void clear();

  template <typename T>
  T* allocate(size_t count) {
    return static_cast<T*>(allocate_bytes(count * sizeof(T)));
  }
  template <typename T>
  std::span<const T> copy(std::span<const T> items) {
    T* copies = allocate<T>(items.size());
    std::uninitialized_copy(items.begin(), items.end(), copies);
    return {copies, items.size()};
  }

 private:
  void* allocate_bytes(size_t size);

  size_t budget_;
  HostMemory memory_;
  std::atomic<size_t> used_ = 0;
  std::mutex mutex_;
  std::vector<HostMemory> overflow_;  // For the rare job that is larger than was reserved for it.
};

struct Corner {
  WindowPosition position;
  std::array<float, 2> weights;  // Of the primitive's vertices 1 and 2.
};

// What is drawn in place of a primitive's own triangle: a part that clipping left, or a line's or point's rectangle.
struct Outline {
  std::array<Corner, 4> corners;
  uint8_t corner_count;
  bool is_front;
  float depth_offset;
  // A line's first and last corners are at its start.
  float stipple_start = 0;
  bool continues_stipple = false;  // Bin::stipple_start is still to be added.
  bool is_styled_line = false;
};

// A strip of lines may begin in an earlier bin, whose count is known only when the geometry phase has ended.
struct StippleCounter {
  double value = 0;
  bool continues = true;  // It has not been reset in this bin.
};

struct BinnedClear {
  fixed_function::Surface surface;  // The layers to clear, whole.
  fixed_function::TexelBytes texel;
};

struct BinnedPrimitive {
  static constexpr uint16_t no_outline = UINT16_MAX;

  std::array<const fixed_function::Row*, 3> vertices;  // Null for a clear.
  std::array<int16_t, 4> bounds;                       // A Box, which is not empty.
  uint32_t id;
  uint16_t source;  // An index into the bin's draws, or its clears.
  uint16_t outline;
};

// One job's primitives.
struct Bin {
  // A bit for each primitive.
  const uint64_t* column(int32_t x) const { return bits + (x - tiles.left) * words; }
  const uint64_t* row(int32_t y) const { return column(tiles.right + y - tiles.top); }

  Box tiles;
  uint32_t words = 0;
  const uint64_t* bits = nullptr;
  const BinnedPrimitive* primitives = nullptr;
  const DrawSetup* draws = nullptr;
  const Outline* outlines = nullptr;
  const BinnedClear* clears = nullptr;
  double stipple_start = 0;
  StippleCounter stipple_end;
};

// A bin in the making.
struct OpenBin {
  // Moves everything to `memory`.
  Bin close(BinMemory& memory);

  std::vector<BinnedPrimitive> primitives;
  std::vector<DrawSetup> draws;
  std::vector<Outline> outlines;
  std::vector<BinnedClear> clears;
  StippleCounter stipple;
};

}  // namespace scoria::engine
