// The words that describe what geometry and tessellation shaders take and make, and what transform feedback captures.
#pragma once

#include <cstdint>

namespace scoria::ir {

inline constexpr uint32_t max_patch_vertices = 32;
inline constexpr uint32_t max_geometry_invocations = 32;
inline constexpr uint32_t max_emitted_vertices = 256;  // By one invocation.
inline constexpr uint32_t max_streams = 4;
inline constexpr uint32_t max_capture_buffers = 4;
inline constexpr uint32_t max_capture_bytes = 512;  // Of one vertex in one buffer, up to the end of its last word.

// Either tessellation shader may state these, so each starts unspecified.
enum class Domain : uint32_t { unspecified, triangles, quads, isolines };
enum class Spacing : uint32_t { unspecified, equal, fractional_even, fractional_odd };
enum class Winding : uint32_t { unspecified, counter_clockwise, clockwise };

// One 32-bit word of output that transform feedback writes.
struct Capture {
  uint32_t slot = 0;  // Where the shader put it, before any packing.
  uint32_t component = 0;
  uint32_t buffer = 0;
  uint32_t offset = 0;
  uint32_t stride = 0;  // These two are the same for all the words of a buffer.
  uint32_t stream = 0;
};

}  // namespace scoria::ir
