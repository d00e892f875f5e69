// The words that describe a shader's inputs and outputs.
#pragma once

#include <cstdint>

namespace scoria::ir {

inline constexpr uint32_t max_locations = 32;

// The slots that are not numbered locations.
#define SCORIA_NAMED_SLOTS(X)                                       \
  X(position)                                                       \
  X(point_size)                                                     \
  X(edge_flag)                                                      \
  X(clip_distance_0)                                                \
  X(clip_distance_1)                                                \
  X(cull_distance_0)                                                \
  X(cull_distance_1)                                                \
  X(layer)                                                          \
  X(viewport)                                                       \
  X(view_index)                                                     \
  X(primitive_id)                                                   \
  X(tessellation_outer)                                             \
  X(tessellation_inner)                                             \
  X(front_color_0)                                                  \
  X(front_color_1)                                                  \
  X(back_color_0)                                                   \
  X(back_color_1)                                                   \
  X(point_coord)    /* An input that the rasterizer supplies. */    \
  X(fragment_color) /* OpenGL's one colour for every attachment. */ \
  X(dual_source)    /* The second colour of location 0. */          \
  X(depth)                                                          \
  X(stencil)                                                        \
  X(sample_mask)

// Four 32-bit words of input or output. Those below max_locations are Vulkan's locations.
enum class Slot : uint8_t {
  last_location = max_locations - 1,
#define X(name) name,
  SCORIA_NAMED_SLOTS(X)
#undef X
      count
};

using SlotMask = uint64_t;
static_assert(static_cast<unsigned>(Slot::count) <= 64);

constexpr bool is_location(Slot slot) { return slot <= Slot::last_location; }
constexpr SlotMask slot_bit(Slot slot) { return SlotMask{1} << static_cast<unsigned>(slot); }

enum class ScalarType : uint8_t { floating, signed_, unsigned_ };
enum class Interpolation : uint8_t { perspective, linear, flat };
enum class SamplePlace : uint8_t { center, centroid, sample };

// Of a store_output.
namespace output_flag {
enum : uint32_t {
  integer = 1 << 0,
  not_varying = 1 << 1,       // The next stage does not read it.
  not_system_value = 1 << 2,  // Fixed function does not read it.
  captured = 1 << 3,          // By transform feedback.
  read_back = 1 << 4,         // By its own stage.
};
}  // namespace output_flag

}  // namespace scoria::ir
