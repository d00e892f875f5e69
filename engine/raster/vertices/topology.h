// Which elements of a draw make each of its primitives.
#pragma once

#include <vulkan/vulkan_core.h>

#include <array>
#include <cstdint>

namespace scoria::engine {

// Primitives always have their provoking corner first. If that is to be the last, this gives them in Vulkan's order.
constexpr uint32_t corner_in_api_order(uint32_t corner, uint32_t corners, bool provokes_last) {
  return provokes_last ? (corner + 1) % corners : corner;
}

struct Topology {
  uint8_t corners;
  uint8_t step;  // From one primitive's elements to the next's.
  uint8_t span;  // The elements that one primitive needs.
  // Its corners among those, the provoking one first, for an even and an odd primitive. Unused corners repeat the
  // first.
  std::array<std::array<uint8_t, 3>, 2> order;
  bool is_fan = false;  // Element 0 is always the first of the whole strip.

  static constexpr Topology of_patches(uint8_t corners) { return {corners, corners, corners, {}}; }

  constexpr Topology with_last_provoking() const {
    Topology turned = *this;
    for (size_t parity = 0; parity < order.size(); ++parity) {
      const std::array<uint8_t, 3>& own = order[parity];
      const size_t last = own[2] > own[1] ? 2 : 1;
      turned.order[parity] = {own[last], own[(last + 1) % corners], own[(last + 2) % corners]};
    }
    return turned;
  }

  bool is_strip() const { return step < span; }
  bool has_adjacency() const { return span > corners; }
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

constexpr Topology topology_of(VkPrimitiveTopology topology, bool provokes_last) {
  return provokes_last ? topologies[topology].with_last_provoking() : topologies[topology];
}

}  // namespace scoria::engine
