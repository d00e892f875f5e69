// Packs the quads of one tile into full steps for the fragment function, whichever primitives they come from.
//
// A quad goes to the first step that has room and is later than the last quad at its place. So each pixel sees its
// primitives in order, and no step holds a place twice. A step can only fill after the one before it has.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <span>
#include <utility>

#include "engine/raster/covered_quad.h"

namespace scoria::engine {

class QuadList {
 public:
  using Quad = fixed_function::Quad;

  // It then has no room for another primitive, and as much as the first cache holds well.
  bool is_full() const { return steps_.end >= full_steps; }
  bool is_empty() const { return steps_.end == 0; }

  // Those of one primitive, which are all at different places.
  [[gnu::always_inline]] void add(std::span<const CoveredQuad> quads, const fixed_function::Primitive& primitive) {
    const CoveredQuad* quad = quads.data();
    const CoveredQuad* end = quad + quads.size();
    Steps steps = steps_;  // A copy stays in registers.
    if (quads.size() >= 4 * step_quads) {
      while (quad != end && steps.open != steps.end) add(*quad++, primitive, steps);
      const uint32_t whole_steps = (end - quad) / step_quads;
      for (Quad& place : std::span(&quads_[steps.end * step_quads], whole_steps * step_quads))
        put(*quad++, primitive, place);
      steps.open += whole_steps;
      steps.end += whole_steps;
    }
    while (quad != end) add(*quad++, primitive, steps);
    steps_ = steps;
  }

  // Pads the list and empties it. The result is good until the next quad is added.
  std::span<const Quad> take() {
    for (uint32_t step = steps_.open; step < steps_.end; ++step) {
      Quad* quads = &quads_[step * step_quads];
      Quad padding = quads[0];
      padding.coverage = 0;
      std::fill(quads + std::exchange(fill_[step], 0), quads + step_quads, padding);
    }
    const std::span<const Quad> list(quads_.data(), steps_.end * step_quads);
    steps_taken_ += steps_.end;
    steps_ = {};
    if (steps_taken_ > INT32_MAX / 2) {
      steps_taken_ = 0;
      first_free_step_ = {};
    }
    return list;
  }

 private:
  static constexpr uint32_t step_quads = fixed_function::step_quads;
  static constexpr uint32_t full_steps = 96;
  static constexpr uint32_t max_steps = full_steps + tile_quads / step_quads + 1;

  struct Steps {
    uint32_t open = 0;  // The first that is not full.
    uint32_t end = 0;
  };

  static void put(const CoveredQuad& quad, const fixed_function::Primitive& primitive, Quad& place) {
    static_assert(sizeof quad == offsetof(Quad, primitive));
    std::memcpy(&place, &quad, sizeof quad);
    place.primitive = &primitive;
  }

  [[gnu::always_inline]] void add(const CoveredQuad& quad, const fixed_function::Primitive& primitive, Steps& steps) {
    int32_t& first_free = first_free_step_[quad.place_in_tile()];
    const uint32_t step = std::max<int32_t>(steps.open, first_free - steps_taken_);
    const uint32_t fill = fill_[step];
    put(quad, primitive, quads_[step * step_quads + fill]);
    fill_[step] = (fill + 1) % step_quads;
    steps.open += (fill + 1) / step_quads;
    steps.end = std::max(steps.end, step + 1);
    first_free = steps_taken_ + step + 1;
  }

  Steps steps_;
  int32_t steps_taken_ = 0;
  std::array<uint16_t, max_steps> fill_ = {};  // Of the open steps; else 0.
  // By place. It counts the steps taken earlier too, and so need not be cleared for a new list or tile.
  std::array<int32_t, tile_quads> first_free_step_ = {};
  alignas(64) std::array<Quad, max_steps * step_quads> quads_;
};

}  // namespace scoria::engine
