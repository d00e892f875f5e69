// The contract between the engine and the functions that may follow the vertex function: tessellation control,
// tessellation evaluation and geometry.
//
// The last function before the rasterizer writes shaded vertices, of StageInterface::vertex_rows rows each. An earlier
// one writes vertices of the next one's `input_rows`, which only that reads. Every array that a function writes is less
// than 2 GiB long, and has room for its list's padding to a whole number of step_lanes. What it reads needs no padding,
// unless that is said.
#pragma once

#include <cstdint>

#include "fixed_function/stages/abi.h"

namespace scoria::fixed_function {

// Primitives or patches. Each takes one lane, and its invocations run one after another.
struct PrimitiveList {
  const Row* vertices = nullptr;
  const uint32_t* corners = nullptr;  // For each primitive in turn, the numbers of its vertices, in the shader's order.
  const uint32_t* ids = nullptr;      // PrimitiveId.
  uint32_t count = 0;                 // At least 1.
  uint32_t view_index = 0;
};

struct ControlCall {
  static constexpr uint32_t outer_levels_row = 0;  // Of a patch. A level that is never written is unspecified.
  static constexpr uint32_t inner_levels_row = 1;

  PrimitiveList input;
  Row* patches = nullptr;      // TessellationInterface::patch_rows for each.
  uint32_t patch_corners = 0;  // Of each input patch: from 1 to ir::max_patch_vertices. The code is the same for all.
};

// The points of one patch, or some of them.
struct EvaluationCall {
  const Row* patch = nullptr;
  // TessCoord of each point, padded with any numbers. Its third is (1 - u) - v in a triangle, and otherwise 0.
  const float* u = nullptr;
  const float* v = nullptr;
  Row* vertices = nullptr;  // One for each point.
  uint32_t count = 0;       // At least 1.
  uint32_t primitive_id = 0;
  uint32_t view_index = 0;
};

// Invocation i of primitive p has the slot p * invocations + i: one of `counts`, and max_vertices of `vertices`.
struct GeometryCall {
  // The first word of an emitted vertex's row 0 is its stream, plus this bit if it is the first of a strip of that
  // stream. A strip may be too short for a primitive.
  static constexpr uint32_t starts_strip = ir::max_streams;

  PrimitiveList input;
  Row* vertices = nullptr;
  uint32_t* counts = nullptr;  // How many vertices each slot was given. Those past max_vertices are dropped.
};

}  // namespace scoria::fixed_function
