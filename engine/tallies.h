// Everything that queries count. A query is a set of these, and its values are in their order.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "ir/primitives.h"

namespace scoria::engine {

enum class Tally : uint8_t {
  // The bits of VkQueryPipelineStatisticFlags.
  input_vertices,
  input_primitives,
  vertex_invocations,
  geometry_invocations,
  geometry_primitives,
  clipping_invocations,
  clipping_primitives,
  fragment_invocations,
  control_patches,
  evaluation_invocations,
  compute_invocations,

  samples_passed,
  // Each of these is the first of one for each stream.
  primitives_written,
  primitives_needed = primitives_written + ir::max_streams,
  primitives_generated = primitives_needed + ir::max_streams,
  end = primitives_generated + ir::max_streams,
};

constexpr Tally in_stream(Tally first, uint32_t stream) {
  return static_cast<Tally>(static_cast<uint32_t>(first) + stream);
}

using TallySet = uint32_t;
constexpr TallySet set_of(Tally tally) { return TallySet{1} << static_cast<uint32_t>(tally); }

struct Tallies {
  bool wants(Tally tally) const { return (wanted & set_of(tally)) != 0; }
  uint64_t& operator[](Tally tally) { return values[static_cast<size_t>(tally)]; }
  void add(const Tallies& other) {
    for (size_t i = 0; i < values.size(); ++i) values[i] += other.values[i];
  }

  TallySet wanted = 0;  // By the queries that are active. The others may hold anything.
  std::array<uint64_t, static_cast<size_t>(Tally::end)> values = {};
};

}  // namespace scoria::engine
