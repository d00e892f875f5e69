// Attributes that routines fetch, a format at a time, before the vertex function runs.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "engine/routines.h"
#include "fixed_function/stages/state.h"
#include "ir/io.h"

namespace scoria::engine {

struct RoutineAttribute {
  RoutineAttribute() = default;
  // The routine is compiled if it is the first of its format to have this many lanes.
  RoutineAttribute(const fixed_function::VertexAttribute& attribute, Routines& routines, uint32_t lanes);

  // Fills four lists of `count` words, for as many of the call's vertices from `first` on. That is a multiple of the
  // lanes.
  void fetch(const fixed_function::VertexCall& call, uint32_t first, uint32_t count, uint32_t* lists) const;

  fixed_function::VertexAttribute state;
  const Routine* routine = nullptr;  // Null if there is no attribute, which reads as (0, 0, 0, 1).
};

// What vkCmdSetVertexInputEXT gives, but for the strides.
struct VertexInput {
  std::span<const RoutineAttribute> attributes;  // By location, up to the last. They have step_lanes lanes.
  uint32_t binding_count = 0;                    // Up to the last that an attribute reads.

  // Fills in VertexCall::fetched, in `storage`.
  void fetch(uint32_t locations, fixed_function::VertexCall& call, std::vector<uint32_t>& storage) const;
};

}  // namespace scoria::engine
