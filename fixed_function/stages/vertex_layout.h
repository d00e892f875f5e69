// The rows in which a vertex leaves a function, for the rasterizer or for the next function.
#pragma once

#include <bit>
#include <vector>

#include "fixed_function/stages/fuse.h"
#include "fixed_function/stages/outputs.h"

namespace scoria::fixed_function {

// Between two functions, each slot that passes takes a row.
inline uint32_t row_of(ir::Slot slot, ir::SlotMask passed) { return std::popcount(passed & (slot_bit(slot) - 1)); }

struct VertexWords {
  std::vector<Int> words;  // Whole rows.
  uint32_t first = 0;      // The words before it are not to be stored.

  uint32_t bytes() const { return 4 * words.size(); }
  // For each lane, from `address` on and a stride apart.
  void store_all_lanes(Generator& g, Int address, uint32_t stride) const;
};

// If the rasterizer is next, this also describes the rows in `interface`. They depend only on which words are written.
VertexWords lay_out_vertex(Generator& g, const Outputs& outputs, const NextStage& next, StageInterface& interface);

}  // namespace scoria::fixed_function
