// The fixed-function tessellator: from a patch's levels to points of its domain, and primitives between them.
//
// Coordinates are worked out as integers and are multiples of 2^-23, so that 1 - x is exact and each edge is exactly
// symmetric. The specification's invariance rules follow from that, and from each side being joined up by itself.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "fixed_function/stages/primitive_interface.h"

namespace scoria::engine {

inline constexpr uint32_t max_tessellation_level = 64;

struct TessellationMode {
  ir::Domain domain = ir::Domain::triangles;
  ir::Spacing spacing = ir::Spacing::equal;
  bool is_clockwise = false;  // With u to the right and v upwards.
  bool makes_points = false;

  uint32_t corners() const { return makes_points ? 1 : domain == ir::Domain::isolines ? 2 : 3; }
  bool operator==(const TessellationMode&) const = default;
};

// As a control shader writes them.
struct TessellationLevels {
  std::array<float, 4> outer = {};
  std::array<float, 2> inner = {};
};

// How an edge is divided.
struct Division {
  float level = 1;  // Clamped, and with equal spacing also rounded.
  uint32_t segments = 1;

  bool operator==(const Division&) const = default;
};

// All that a patch's points and primitives depend on. Levels that have no effect are left out.
struct PatchShape {
  PatchShape() = default;
  PatchShape(const TessellationMode& mode, const TessellationLevels& levels);

  uint32_t primitive_count() const;
  bool operator==(const PatchShape&) const = default;

  TessellationMode mode;
  bool is_discarded = true;
  std::array<Division, 4> outer;
  std::array<Division, 2> inner;
};

struct TessellatedPatch {
  std::vector<float> u;
  std::vector<float> v;
  std::vector<std::array<uint16_t, 3>> primitives;  // Numbers of points. Unused corners repeat the first.
};

// Replaces what `patch` held.
void tessellate(const PatchShape& shape, TessellatedPatch& patch);

}  // namespace scoria::engine
