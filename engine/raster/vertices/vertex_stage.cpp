#include "engine/raster/vertices/vertex_stage.h"

#include <algorithm>
#include <numeric>

#include "engine/raster/simd.h"
#include "engine/raster/vertices/vertex_input.h"
#include "support/bits.h"

SCORIA_BEGIN_AVX2
namespace scoria::engine {

using fixed_function::Row;
using fixed_function::step_lanes;

ShadedPrimitives VertexStage::run(std::span<const Piece> pieces, const Draw& draw, BinMemory& memory, Worker& worker) {
  vertex_count_ = primitive_count_ = 0;
  for (const Piece& piece : pieces) assemble(piece, draw);
  Row* vertices = memory.allocate<Row>(align_up(vertex_count_, step_lanes) * draw.code->interface.vertex_rows);
  shade(pieces, draw, vertices, worker);
  return {vertices, vertex_count_, pieces[0].topology.corners, std::span(primitives_).first(primitive_count_)};
}

fixed_function::PrimitiveList VertexStage::run_as_input(std::span<const Piece> pieces, const Draw& draw, uint32_t rows,
                                                        Worker& worker) {
  vertex_count_ = 0;
  corners_.clear();
  ids_.clear();
  for (const Piece& piece : pieces) {
    list_corners(piece, draw);
    for (uint32_t i = 0; i < piece.primitive_count; ++i) ids_.push_back(piece.first_id + i);
  }
  Row* vertices = input_vertices_.take<Row>(align_up(vertex_count_, step_lanes) * rows);
  shade(pieces, draw, vertices, worker);
  return {vertices, corners_.data(), ids_.data(), static_cast<uint32_t>(ids_.size()), pieces[0].view};
}

void VertexStage::shade(std::span<const Piece> pieces, const Draw& draw, Row* vertices, Worker& worker) {
  const uint32_t padded = align_up(vertex_count_, step_lanes);
  for (auto* list : {&vertex_indices_, &instance_indices_}) {
    std::fill(list->begin() + vertex_count_, list->begin() + padded, (*list)[vertex_count_ - 1]);
  }
  const DrawRange& range = pieces[0].range;
  fixed_function::VertexCall call = {
      .buffers = draw.vertex_buffers,
      .vertex_indices = vertex_indices_.data(),
      .instance_indices = instance_indices_.data(),
      .vertices = vertices,
      .count = vertex_count_,
      .base_vertex = draw.indices.index_bytes != 0 ? range.vertex_offset : range.first,
      .base_instance = range.first_instance,
      .draw_index = pieces[0].draw_index,
      .view_index = pieces[0].view,
  };
  if (const uint32_t locations = draw.code->interface.fetched_locations) {
    (draw.state->vertex_input ? *draw.state->vertex_input : VertexInput()).fetch(locations, call, fetched_);
  }
  const codegen::Executable& function = *draw.code->vertex;
  function.call(draw.resources, &call, worker.scratch(function.scratch_size()));

  if (tallies_.wanted == 0) return;
  tallies_[Tally::vertex_invocations] += vertex_count_;
  for (const Piece& piece : pieces) {
    const uint32_t count = piece.primitive_count;
    tallies_[Tally::input_primitives] += count;
    tallies_[Tally::input_vertices] +=
        piece.first_primitive == 0 ? piece.topology.elements(count) : count * piece.topology.step;
  }
}

// Returns the vertex of each of its elements.
std::span<const uint16_t> VertexStage::add_piece(const Piece& piece, const Draw& draw) {
  const Topology& topology = piece.topology;
  const std::span vertices = std::span(element_vertices_).first(topology.elements(piece.primitive_count));
  // No primitive of a fan but its first uses the element at its own start, so the hub can stand there.
  const uint32_t hubs = topology.is_fan && piece.first_primitive > 0;
  if (hubs) add_elements(piece, draw.indices, 0, vertices.first(1));
  add_elements(piece, draw.indices, piece.first_primitive * topology.step + hubs, vertices.subspan(hubs));
  return vertices;
}

void VertexStage::assemble(const Piece& piece, const Draw& draw) {
  const Topology topology = piece.topology;
  const std::span vertices = add_piece(piece, draw);
  const std::span primitives(&primitives_[primitive_count_], piece.primitive_count);
  primitive_count_ += piece.primitive_count;
  for (uint32_t i = 0; i < primitives.size(); ++i) {
    const uint16_t* own = &vertices[i * topology.step];
    const auto& [a, b, c] = topology.order[(piece.first_primitive + i) % 2];
    primitives[i] = {{own[a], own[b], own[c]}, topology.is_strip(), piece.first_id + i};
  }
  if (piece.first_primitive == 0) primitives[0].continues_strip = false;
  if (!topology.is_fan) return;
  const size_t hub = std::ranges::find(topology.order[0], 0) - topology.order[0].begin();
  for (AssembledPrimitive& primitive : primitives) primitive.vertices[hub] = vertices[0];
}

void VertexStage::list_corners(const Piece& piece, const Draw& draw) {
  const Topology& topology = piece.topology;
  if (topology.has_adjacency() && topology.is_strip() && topology.corners == 3)
    return list_adjacency_strip(piece, draw);
  const std::span vertices = add_piece(piece, draw);
  if (!topology.is_strip()) {
    corners_.insert(corners_.end(), vertices.begin(), vertices.end());
    return;
  }
  for (uint32_t i = 0; i < piece.primitive_count; ++i) {
    const std::array<uint8_t, 3>& order = topology.order[(piece.first_primitive + i) % 2];
    for (uint32_t corner = 0; corner < topology.span; ++corner) {
      const uint32_t element =
          topology.corners == 3 ? order[corner_in_api_order(corner, 3, draw.state->provokes_last)] : corner;
      corners_.push_back(vertices[topology.is_fan && element == 0 ? 0 : i + element]);
    }
  }
}

// Each triangle's neighbours include the far corners of the triangles before and after it, but at the strip's ends.
void VertexStage::list_adjacency_strip(const Piece& piece, const Draw& draw) {
  const uint32_t before = piece.first_primitive > 0 ? 2 : 0;
  const uint32_t after = piece.ends_strip ? 0 : 1;
  const std::span vertices =
      std::span(element_vertices_).first(before + piece.topology.elements(piece.primitive_count) + after);
  add_elements(piece, draw.indices, 2 * piece.first_primitive - before, vertices);
  for (uint32_t i = 0; i < piece.primitive_count; ++i) {
    const uint16_t* own = &vertices[before + 2 * i];
    const uint16_t behind = piece.first_primitive + i == 0 ? own[1] : own[-2];
    const uint16_t ahead = piece.ends_strip && i + 1 == piece.primitive_count ? own[5] : own[6];
    if ((piece.first_primitive + i) % 2 == 0) {
      corners_.insert(corners_.end(), {own[0], behind, own[2], ahead, own[4], own[3]});
    } else if (draw.state->provokes_last) {
      corners_.insert(corners_.end(), {own[2], behind, own[0], own[3], own[4], ahead});
    } else {
      corners_.insert(corners_.end(), {own[0], own[3], own[4], ahead, own[2], behind});
    }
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
