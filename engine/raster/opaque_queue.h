// The opaque primitives of a tile that have passed their tests, and wait to be shaded. By then later ones have hidden
// some of their quads, whatever order they came in.
#pragma once

#include <array>
#include <ranges>
#include <span>

#include "engine/raster/bins.h"
#include "engine/raster/covered_quad.h"

namespace scoria::engine {

class OpaqueQueue {
 public:
  struct Entry {
    fixed_function::Primitive primitive;
    const BinnedPrimitive* binned;
    const DrawSetup* setup;
    CoveredQuad* first;
    CoveredQuad* end;
  };

  bool is_empty() const { return count_ == 0; }
  bool is_full() const { return count_ == entries_.size() || free_ > &quads_[full_quads]; }

  // Unless it is full, there is room here for what cover() writes.
  CoveredQuad* free_quads() { return free_; }
  // The primitive's quads are from free_quads() up to `end`.
  void add(const fixed_function::Primitive& primitive, const BinnedPrimitive& binned, const DrawSetup& setup,
           CoveredQuad* end) {
    entries_[count_++] = {primitive, &binned, &setup, free_, end};
    free_ = end;
  }

  // Empties the queue. Each entry keeps the quads in which some sample is still seen, whole and in order. The result
  // is good until more quads are written.
  std::span<const Entry> take() {
    const std::span entries(entries_.data(), count_);
    if (count_ > 1) drop_hidden(entries);
    count_ = 0;
    free_ = quads_.data();
    return entries;
  }

 private:
  static constexpr uint32_t full_quads = 5 * tile_quads;

  // From the last to the first, and without a branch.
  static void drop_hidden(std::span<Entry> entries) {
    std::array<uint16_t, tile_quads> taken = {};
    for (Entry& entry : std::views::reverse(entries)) {
      CoveredQuad* kept = entry.end;
      for (const CoveredQuad quad : std::views::reverse(std::span(entry.first, entry.end))) {
        uint16_t& samples = taken[quad.place_in_tile()];
        kept[-1] = quad;
        kept -= (quad.samples() & ~samples) != 0;
        samples |= quad.samples();
      }
      entry.first = kept;
    }
  }

  std::array<CoveredQuad, full_quads + tile_quads + 1> quads_;
  std::array<Entry, 1024> entries_;
  uint32_t count_ = 0;
  CoveredQuad* free_ = quads_.data();
};

}  // namespace scoria::engine
