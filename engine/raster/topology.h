// Which elements of a draw make each of its primitives.
#pragma once

#include <vulkan/vulkan_core.h>

#include <array>
#include <cstdint>

namespace scoria::engine {

struct Topology {
  uint8_t corners;
  uint8_t step;  // From one primitive's elements to the next's.
  uint8_t span;  // The elements that one primitive needs.
  // Its corners among those, the provoking one first, for an even and an odd primitive. Unused corners repeat the
  // first.
  std::array<std::array<uint8_t, 3>, 2> order;
  bool is_fan = false;  // The last corner is always the first element of all.

  uint32_t primitives(uint32_t elements) const { return elements < span ? 0 : (elements - span) / step + 1; }
  uint32_t elements(uint32_t primitives) const { return (primitives - 1) * step + span; }
};

// By VkPrimitiveTopology.
inline constexpr Topology topologies[] = {
    {1, 1, 1, {{{0, 0, 0}, {0, 0, 0}}}},        // Points.
    {2, 2, 2, {{{0, 1, 0}, {0, 1, 0}}}},        // Lines,
    {2, 1, 2, {{{0, 1, 0}, {0, 1, 0}}}},        // and a strip.
    {3, 3, 3, {{{0, 1, 2}, {0, 1, 2}}}},        // Triangles,
    {3, 1, 3, {{{0, 1, 2}, {0, 2, 1}}}},        // a strip,
    {3, 1, 3, {{{1, 2, 0}, {1, 2, 0}}}, true},  // and a fan.
    {2, 4, 4, {{{1, 2, 1}, {1, 2, 1}}}},        // With adjacency: lines,
    {2, 1, 4, {{{1, 2, 1}, {1, 2, 1}}}},        // a strip,
    {3, 6, 6, {{{0, 2, 4}, {0, 2, 4}}}},        // triangles,
    {3, 2, 6, {{{0, 2, 4}, {0, 4, 2}}}},        // and a strip.
};

}  // namespace scoria::engine
