#include "engine/raster/assembly/geometry_stage.h"

#include <algorithm>
#include <bit>

#include "support/bits.h"

namespace scoria::engine {
namespace {

using fixed_function::GeometryCall;
using fixed_function::Row;

static_assert(ir::max_emitted_vertices <= max_job_primitives);

// By their corners, less one.
constexpr std::array output_topologies = {VK_PRIMITIVE_TOPOLOGY_POINT_LIST, VK_PRIMITIVE_TOPOLOGY_LINE_STRIP,
                                          VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP};

struct OpenStrip {
  std::array<uint16_t, 3> latest = {};  // Its last vertices, the newest at the end.
  uint32_t length = 0;
};

}  // namespace

// The function has room for all that it might emit. Only what it did emit is moved to the bins' memory.
void GeometryStage::run(const fixed_function::PrimitiveList& input, const Draw& draw, Worker& worker) {
  const fixed_function::GeometryInterface& geometry = draw.code->interface.geometry;
  const size_t padded = align_up(input.count, fixed_function::step_lanes) * geometry.invocations;
  const GeometryCall call = {input,
                             emitted_.take<Row>(padded * geometry.max_vertices * draw.code->interface.vertex_rows),
                             counts_.take<uint32_t>(padded)};
  const codegen::Executable& function = *draw.code->geometry;
  function.call(draw.resources, &call, worker.scratch(function.scratch_size()));

  const uint32_t slots = input.count * geometry.invocations;
  tallies_[Tally::geometry_invocations] += slots;
  for (uint32_t slot = 0; slot < slots;) {
    const uint32_t first = slot;
    uint32_t vertex_count = 0;
    for (; slot < slots; ++slot) {
      call.counts[slot] = std::min(call.counts[slot], geometry.max_vertices);
      if (vertex_count + call.counts[slot] > max_job_primitives) break;
      vertex_count += call.counts[slot];
    }
    if (vertex_count > 0) pass_on(call, {first, slot}, vertex_count, draw);
  }
}

void GeometryStage::pass_on(const GeometryCall& call, ItemRange slots, uint32_t vertex_count, const Draw& draw) {
  const fixed_function::GeometryInterface& geometry = draw.code->interface.geometry;
  const size_t rows = draw.code->interface.vertex_rows;
  const Topology topology = topology_of(output_topologies[geometry.output_corners - 1], draw.state->provokes_last);
  Row* vertices = output_.memory().allocate<Row>(vertex_count * rows);
  ItemRange emitted;
  for (uint32_t slot = slots.begin; slot < slots.end; ++slot) {
    emitted = {emitted.end, emitted.end + call.counts[slot]};
    std::copy_n(call.vertices + slot * rows * geometry.max_vertices, emitted.size() * rows,
                vertices + emitted.begin * rows);
    assemble(vertices, emitted, call.input.ids[slot / geometry.invocations], draw, topology);
  }
  for (uint32_t stream = 0; stream < ir::max_streams; ++stream) {
    tallies_[Tally::geometry_primitives] += primitives_[stream].size();
    output_.add({vertices, vertex_count, topology.corners, primitives_[stream]}, draw, call.input.view_index, stream);
    primitives_[stream].clear();
  }
}

// Of one invocation.
void GeometryStage::assemble(const Row* vertices, ItemRange emitted, uint32_t input_id, const Draw& draw,
                             const Topology& topology) {
  const fixed_function::StageInterface& interface = draw.code->interface;
  const auto word = [&](size_t vertex, uint32_t row, uint32_t column) {
    return std::bit_cast<uint32_t>(vertices[vertex * interface.vertex_rows + row][column]);
  };
  std::array<OpenStrip, ir::max_streams> strips;
  for (size_t vertex = emitted.begin; vertex < emitted.end; ++vertex) {
    const uint32_t mark = word(vertex, 0, 0);
    const uint32_t stream = mark % ir::max_streams;
    OpenStrip& strip = strips[stream];
    strip.latest = {strip.latest[1], strip.latest[2], static_cast<uint16_t>(vertex)};
    strip.length = (mark & GeometryCall::starts_strip) != 0 ? 1 : strip.length + 1;
    if (strip.length < topology.corners) continue;

    const uint32_t number = strip.length - topology.corners;
    const uint16_t* own = &strip.latest[strip.latest.size() - topology.corners];
    const auto& [a, b, c] = topology.order[number % 2];
    const uint32_t id = interface.writes_primitive_id != 0 ? word(own[a], interface.extras_row, 3) : input_id;
    primitives_[stream].push_back({{own[a], own[b], own[c]}, topology.is_strip() && number > 0, id});
  }
}

}  // namespace scoria::engine
