#include "engine/raster/vertices/vertex_input.h"

#include <algorithm>
#include <bit>

#include "fixed_function/stages/attribute_routine.h"
#include "support/bits.h"

namespace scoria::engine {

using fixed_function::VertexCall;

RoutineAttribute::RoutineAttribute(const fixed_function::VertexAttribute& attribute, Routines& routines, uint32_t lanes)
    : state(attribute),
      routine(&routines.get("fetch attribute", fixed_function::generate_attribute_fetch,
                            fixed_function::AttributeKey{attribute.format}, lanes)) {}

void RoutineAttribute::fetch(const VertexCall& call, uint32_t first, uint32_t count, uint32_t* lists) const {
  uint32_t* last_list = lists + 3 * size_t{count};
  if (!routine) {
    std::fill(lists, last_list, 0);
    std::fill_n(last_list, count, std::bit_cast<uint32_t>(1.0F));
    return;
  }
  const uint32_t* indices = (state.per_instance != 0 ? call.instance_indices : call.vertex_indices) + first;
  if (state.per_instance != 0 && state.divisor != 1) {
    // The routine reads each index before it writes over it.
    std::transform(indices, indices + count, last_list, [&](uint32_t instance) {
      return call.base_instance + (state.divisor == 0 ? 0 : (instance - call.base_instance) / state.divisor);
    });
    indices = last_list;
  }
  const fixed_function::AttributeCall own = {call.buffers[state.binding], indices, lists, state.offset, count};
  (*routine)(&own);
}

void VertexInput::fetch(uint32_t locations, VertexCall& call, std::vector<uint32_t>& storage) const {
  const uint32_t count = align_up(call.count, fixed_function::step_lanes);
  const size_t location_words = 4 * size_t{count};
  storage.resize(std::max(storage.size(), std::popcount(locations) * location_words));
  call.fetched = storage.data();
  call.fetched_pitch = count * sizeof(uint32_t);
  const RoutineAttribute absent;
  for (uint32_t* lists = storage.data(); locations != 0; locations &= locations - 1, lists += location_words) {
    const size_t location = std::countr_zero(locations);
    (location < attributes.size() ? attributes[location] : absent).fetch(call, 0, count, lists);
  }
}

}  // namespace scoria::engine
