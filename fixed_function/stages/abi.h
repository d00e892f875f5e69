// The contract between the rasterizer and the two functions of a graphics pipeline: the vertex function, which fetches
// and shades a list of vertices, and the fragment function, which interpolates, shades and blends a list of quads.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "fixed_function/stages/primitive_interface.h"
#include "ir/host_call.h"

namespace scoria::fixed_function {

inline constexpr uint32_t max_vertex_bindings = 32;
inline constexpr uint32_t max_color_attachments = 8;

// Lists are padded to a whole number of this many lanes, the most that a function takes in one step.
inline constexpr uint32_t step_lanes = 16;
inline constexpr uint32_t step_quads = step_lanes / 4;

// The standard places of four samples, in sixteenths of a pixel.
inline constexpr std::array<std::array<int, 2>, 4> four_samples = {{{6, 2}, {14, 6}, {2, 10}, {10, 14}}};

struct alignas(16) Row : std::array<float, 4> {};

// What the rasterizer must know of a pipeline's two functions.
//
// A shaded vertex is rows: 0 is left to the rasterizer, 1 is the position, and the others are as given here.
struct StageInterface {
  static constexpr uint32_t position_row = 1;

  uint32_t vertex_rows = 2;
  uint32_t extras_row = 0;    // Point size, layer, viewport. 0 if it has none of them; else one not written is 1, 0, 0.
  uint32_t distance_row = 0;  // The clip distances, and straight after them the cull distances.
  uint32_t clip_distances = 0;
  uint32_t cull_distances = 0;
  uint32_t varying_row = 2;        // The rows from here on are what the fragment function reads.
  uint32_t fetched_locations = 0;  // A bit for each attribute that the vertex function takes from VertexCall::fetched.
  // The fragment function calls FragmentCall::late_tests. Otherwise it is given only samples that have passed.
  uint32_t tests_late = 0;
  uint32_t may_reject_early = 0;  // Even so, samples that are sure to fail the depth test need not be shaded.
  uint32_t sees_subgroup = 0;     // The fragment function's results depend on which quads share a step.
  uint32_t runs_per_sample = 0;
  // Only for a fragment shader that is not fused.
  std::array<uint32_t, 2> output_rows = {};  // A bit for each ir::output_row that it writes.

  // The stages of primitive_abi.h. With them, a shaded vertex is what the last one writes.
  TessellationInterface tessellation = {};
  GeometryInterface geometry = {};
  uint32_t writes_primitive_id = 0;  // A geometry shader gives it, as the fourth word of the extras.
  // Their words lie before varying_row.
  std::array<CapturedBuffer, ir::max_capture_buffers> captures = {};

  // A bit for each colour attachment whose texels the fragment function replaces, at every sample that it is given. It
  // is 0 if shading has any other effect, or depends on other quads.
  uint32_t replaced_colors = 0;

  bool operator==(const StageInterface&) const = default;
};

struct VertexBuffer {
  const std::byte* address = nullptr;
  uint32_t size = 0;  // Reads past it give zeros.
  uint32_t stride = 0;
};

struct VertexCall {
  const VertexBuffer* buffers = nullptr;  // By binding.
  // For each vertex, VertexIndex and InstanceIndex. Padding repeats the last.
  const uint32_t* vertex_indices = nullptr;
  const uint32_t* instance_indices = nullptr;
  Row* vertices = nullptr;  // Has room for the padding.
  uint32_t count = 0;       // At least 1, and without the padding, which must have no side effect.
  uint32_t base_vertex = 0;
  uint32_t base_instance = 0;
  uint32_t draw_index = 0;
  uint32_t view_index = 0;
  // With dynamic vertex input: a list of words for each component of each fetched location, in their order.
  uint32_t fetched_pitch = 0;  // In bytes, from one list to the next.
  const uint32_t* fetched = nullptr;
};

// A primitive that is set up. With (x, y) a place in the framebuffer less the origin, each of four planes has the value
// fma(y, per_y, fma(x, per_x, at_origin)). They are 1/w, weight_1/w, weight_2/w, and depth.
//
// After it come three rows for each row of varyings: the provoking vertex's, and the differences from that to vertices
// 1 and 2. A varying is first + weight_1 * difference_1 + weight_2 * difference_2. Without perspective, the weights
// are their planes' values times w_1 and w_2. In a point, the differences are 0 and the weights are PointCoord.
struct Primitive {
  Row at_origin;
  Row per_x;
  Row per_y;
  float origin_x;
  float origin_y;
  float w_1;
  float w_2;
  uint32_t front_facing;  // 1 or 0.
  uint32_t id;
  uint32_t layer;
  uint32_t viewport;
};

// Two by two pixels. No two in a step of the list are at one place, but for padding: that comes last in its step, has
// no coverage, and has the place and primitive of the step's first quad.
struct alignas(16) Quad {
  static constexpr uint32_t sample_bits = 16;
  static constexpr uint32_t full_fade = 15;

  uint16_t x;  // Both are even.
  uint16_t y;
  // Bit 4 * sample + lane. Above those, each lane has four bits for the part of its pixel that a smooth line misses.
  uint32_t coverage;
  const Primitive* primitive;
};

// One layer of a colour attachment.
struct ColorTarget {
  std::byte* address = nullptr;  // Null if the draw has none there, although its pipeline has a format.
  uint32_t row_pitch = 0;
  uint32_t sample_pitch = 0;
};

// What FragCoord.z is clamped to.
using DepthLimits = std::array<float, 2>;

struct FragmentCall {
  const Quad* quads = nullptr;
  const Quad* quads_end = nullptr;  // At least one step on.
  DepthLimits depth_limits = {0, 1};
  std::array<ColorTarget, max_color_attachments> targets = {};
  Row blend_constants = {};
  uint32_t view_index = 0;
  uint32_t logic_op = 0;     // If that is dynamic.
  uint32_t is_in_order = 0;  // No step may be shaded before the one before it is written.
  // Tests and updates depth and stencil, and counts samples; null if there is none of that to do. Its arguments are
  // `tests`, the first Quad that is being shaded, and the number of lanes plus those of the flags below that apply. Its
  // words are each lane's coverage (a bit for each sample), which it replaces with what passes, then what they name.
  ir::HostFunction late_tests = nullptr;
  void* tests = nullptr;

  static constexpr uint64_t shader_depth = 1 << 8;
  static constexpr uint64_t shader_stencil = 1 << 9;
};

}  // namespace scoria::fixed_function
