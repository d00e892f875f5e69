#include "engine/raster/vertex_stage.h"

#include <numeric>

#include "engine/raster/projection.h"
#include "support/bits.h"

SCORIA_BEGIN_AVX2
namespace scoria::engine {
namespace {

using fixed_function::Row;
using fixed_function::StageInterface;

void project_vertices(Row* vertices, uint32_t count, const DrawSetup& setup) {
  const Projection projection(setup);
  const StageInterface interface = setup.interface();
  const uint32_t distance_count = interface.clip_distances + interface.cull_distances;
  for (Row* vertex = vertices; count-- > 0; vertex += interface.vertex_rows) {
    projection.project(load<Float4>(vertex + StageInterface::position_row), vertex);
    for (uint32_t i = 0; i < distance_count; ++i) {
      if (!(vertex[interface.distance_row + i / 4][i % 4] >= 0)) store(vertex, WindowPosition::outside);
    }
  }
}

}  // namespace

ShadedPrimitives VertexStage::run(std::span<const Piece> pieces, const DrawSetup& setup, BinMemory& memory,
                                  Worker& worker) {
  const Draw& draw = *setup.draw;
  vertex_count_ = primitive_count_ = 0;
  for (const Piece& piece : pieces) assemble(piece, draw);

  const uint32_t padded = align_up(vertex_count_, fixed_function::step_lanes);
  for (auto* list : {&vertex_indices_, &instance_indices_}) {
    std::fill(list->begin() + vertex_count_, list->begin() + padded, (*list)[vertex_count_ - 1]);
  }
  const DrawRange& range = pieces[0].range;
  const fixed_function::VertexCall call = {
      .buffers = draw.vertex_buffers,
      .vertex_indices = vertex_indices_.data(),
      .instance_indices = instance_indices_.data(),
      .vertices = memory.allocate<Row>(padded * setup.interface().vertex_rows),
      .count = vertex_count_,
      .base_vertex = draw.indices.index_bytes != 0 ? range.vertex_offset : range.first,
      .base_instance = range.first_instance,
      .draw_index = pieces[0].draw_index,
      .view_index = setup.view,
  };
  const codegen::Executable& function = *draw.code->vertex;
  function.call(draw.resources, &call, worker.scratch(function.scratch_size()));
  project_vertices(call.vertices, vertex_count_, setup);
  return {call.vertices, std::span(primitives_).first(primitive_count_)};
}

void VertexStage::assemble(const Piece& piece, const Draw& draw) {
  const Topology topology = topologies[draw.state->topology];
  const std::span vertices = std::span(element_vertices_).first(topology.elements(piece.primitive_count));
  // No primitive of a fan but its first uses the element at its own start, so the hub can stand there.
  const uint32_t hubs = topology.is_fan && piece.first_primitive > 0;
  if (hubs) add_elements(piece, draw.indices, 0, vertices.first(1));
  add_elements(piece, draw.indices, piece.first_primitive * topology.step + hubs, vertices.subspan(hubs));

  AssembledPrimitive* primitives = &primitives_[primitive_count_];
  primitive_count_ += piece.primitive_count;
  for (uint32_t i = 0; i < piece.primitive_count; ++i) {
    const uint16_t* own = &vertices[i * topology.step];
    const auto& [a, b, c] = topology.order[(piece.first_primitive + i) % 2];
    primitives[i] = {{own[a], own[b], topology.is_fan ? vertices[0] : own[c]}, piece.first_id + i};
  }
}

// Finds or adds a vertex for each element from the strip's `first` on.
void VertexStage::add_elements(const Piece& piece, const IndexBuffer& indices, uint32_t first,
                               std::span<uint16_t> vertices) {
  const uint64_t place = uint64_t{piece.range.first} + piece.strip_start + first;
  const uint32_t before = vertex_count_;
  switch (indices.index_bytes) {
    case 1: add_indexed<uint8_t>(indices.bytes, place, piece.range.vertex_offset, vertices); break;
    case 2: add_indexed<uint16_t>(indices.bytes, place, piece.range.vertex_offset, vertices); break;
    case 4: add_indexed<uint32_t>(indices.bytes, place, piece.range.vertex_offset, vertices); break;
    default:
      vertex_count_ += vertices.size();
      std::iota(vertices.begin(), vertices.end(), before);
      std::iota(&vertex_indices_[before], &vertex_indices_[vertex_count_], static_cast<uint32_t>(place));
  }
  std::fill(&instance_indices_[before], &instance_indices_[vertex_count_], piece.range.first_instance + piece.instance);
}

template <typename Index>
void VertexStage::add_indexed(std::span<const std::byte> bytes, uint64_t first, uint32_t offset,
                              std::span<uint16_t> vertices) {
  const uint64_t stored = bytes.size() / sizeof(Index);
  const uint32_t before = vertex_count_;
  uint32_t count = before;
  for (uint16_t& vertex : vertices) {
    const uint32_t index = offset + (first < stored ? load<Index>(&bytes[first * sizeof(Index)]) : 0);
    ++first;
    // Hits follow no pattern that a branch predictor could learn.
    uint16_t& cached = cache_[index % cache_size];
    const uint32_t misses = (cached - before >= count - before) | (vertex_indices_[cached] != index);
    vertex = cached += (count - cached) & -misses;
    vertex_indices_[count] = index;
    count += misses;
  }
  vertex_count_ = count;
}

}  // namespace scoria::engine
SCORIA_END_AVX2
