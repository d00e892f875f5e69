// What the engine must know of a pipeline's tessellation and geometry functions, and of what it captures. These are
// parts of StageInterface.
#pragma once

#include <array>
#include <cstdint>

#include "ir/primitives.h"

namespace scoria::fixed_function {

// The modes are those of both shaders together, and none is unspecified.
struct TessellationInterface {
  ir::Domain domain = ir::Domain::unspecified;  // It stays so in a pipeline with no tessellation.
  ir::Spacing spacing = ir::Spacing::unspecified;
  ir::Winding winding = ir::Winding::unspecified;  // As the shader says it, whatever the domain's origin.
  uint32_t point_mode = 0;
  uint32_t input_rows = 0;  // Of each vertex that the vertex function writes. It may be 0.
  uint32_t patch_rows = 0;  // Of each patch that the control function writes. At least 2.

  bool is_present() const { return domain != ir::Domain::unspecified; }
  bool operator==(const TessellationInterface&) const = default;
};

struct GeometryInterface {
  uint32_t invocations = 0;     // For each primitive. 0 in a pipeline with no geometry shader.
  uint32_t input_corners = 0;   // 1, 2 or 3; with adjacency, 4 or 6.
  uint32_t output_corners = 0;  // 1 for points, 2 for line strips, 3 for triangle strips.
  uint32_t max_vertices = 0;    // That one invocation emits, to all streams together. It may be 0.
  uint32_t input_rows = 0;      // Of each vertex that the function before it writes. It may be 0.

  bool is_present() const { return invocations != 0; }
  bool operator==(const GeometryInterface&) const = default;
};

// What the last function before the rasterizer leaves in each shaded vertex for one transform feedback buffer.
struct CapturedBuffer {
  uint32_t stride = 0;  // In bytes. 0 if nothing goes to this buffer.
  uint32_t stream = 0;
  // The captured words stand side by side, from this word of the vertex on, in the order of their offsets.
  uint32_t first_word = 0;
  // Bit i % 32 of words[i / 32] is set if a word goes to offset 4 * i. The other bytes must be left as they are.
  std::array<uint32_t, ir::max_capture_bytes / 4 / 32> words = {};

  bool operator==(const CapturedBuffer&) const = default;
};

}  // namespace scoria::fixed_function
