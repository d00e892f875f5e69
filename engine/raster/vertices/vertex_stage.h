// Reads indices, shades each distinct vertex, and assembles primitives.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "engine/raster/bins.h"
#include "engine/raster/vertices/splitter.h"
#include "engine/tallies.h"
#include "engine/worker_pool.h"
#include "fixed_function/stages/primitive_abi.h"

namespace scoria::engine {

struct AssembledPrimitive {
  std::array<uint16_t, 3> vertices;  // Numbers of shaded vertices, in the topology's order.
  bool continues_strip;              // It follows another of the same strip, which may be in an earlier job.
  uint32_t id;
};

struct ShadedPrimitives {
  fixed_function::Row* vertices;  // In the bins' memory.
  uint32_t vertex_count;
  uint32_t corners;                                // Of each primitive.
  std::span<const AssembledPrimitive> primitives;  // Good until the next call.
};

// One thread's. The pieces are those of one call of the vertex function.
class VertexStage {
 public:
  explicit VertexStage(Tallies& tallies) : tallies_(tallies) {}

  ShadedPrimitives run(std::span<const Piece> pieces, const Draw& draw, BinMemory& memory, Worker& worker);
  // For a tessellation control or geometry function, whose vertices have that many rows. Good until the next call.
  fixed_function::PrimitiveList run_as_input(std::span<const Piece> pieces, const Draw& draw, uint32_t rows,
                                             Worker& worker);

 private:
  static constexpr uint32_t cache_size = 2048;

  void shade(std::span<const Piece> pieces, const Draw& draw, fixed_function::Row* vertices, Worker& worker);
  std::span<const uint16_t> add_piece(const Piece& piece, const Draw& draw);
  void assemble(const Piece& piece, const Draw& draw);
  void list_corners(const Piece& piece, const Draw& draw);
  void list_adjacency_strip(const Piece& piece, const Draw& draw);
  void add_elements(const Piece& piece, const IndexBuffer& indices, uint32_t first, std::span<uint16_t> vertices);
  template <typename Index>
  void add_indexed(std::span<const std::byte> bytes, uint64_t first, uint32_t offset, std::span<uint16_t> vertices);

  Tallies& tallies_;
  uint32_t vertex_count_ = 0;
  uint32_t primitive_count_ = 0;
  alignas(32) std::array<uint32_t, max_job_vertices> vertex_indices_ = {};
  alignas(32) std::array<uint32_t, max_job_vertices> instance_indices_ = {};
  std::array<uint16_t, max_job_vertices> element_vertices_ = {};
  std::array<AssembledPrimitive, max_job_primitives> primitives_ = {};
  // From the low bits of an index to the last vertex that had them. It is checked, and so is never cleared.
  std::array<uint16_t, cache_size> cache_ = {};
  std::vector<uint32_t> fetched_;  // With dynamic vertex input.

  // What a later function takes.
  Scratch input_vertices_;
  std::vector<uint32_t> corners_;
  std::vector<uint32_t> ids_;
};

}  // namespace scoria::engine
