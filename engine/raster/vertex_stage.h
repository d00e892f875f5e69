// Reads indices, shades each distinct vertex, and assembles primitives.
#pragma once

#include <array>
#include <span>

#include "engine/raster/bins.h"
#include "engine/raster/splitter.h"
#include "engine/worker_pool.h"

namespace scoria::engine {

struct AssembledPrimitive {
  std::array<uint16_t, 3> vertices;  // Numbers of shaded vertices, in the topology's order.
  uint32_t id;
};

struct ShadedPrimitives {
  const fixed_function::Row* vertices;
  std::span<const AssembledPrimitive> primitives;  // Good until the next call.
};

// One thread's.
class VertexStage {
 public:
  // The pieces are those of one call of the vertex function.
  ShadedPrimitives run(std::span<const Piece> pieces, const DrawSetup& setup, BinMemory& memory, Worker& worker);

 private:
  static constexpr uint32_t cache_size = 2048;

  void assemble(const Piece& piece, const Draw& draw);
  void add_elements(const Piece& piece, const IndexBuffer& indices, uint32_t first, std::span<uint16_t> vertices);
  template <typename Index>
  void add_indexed(std::span<const std::byte> bytes, uint64_t first, uint32_t offset, std::span<uint16_t> vertices);

  uint32_t vertex_count_ = 0;
  uint32_t primitive_count_ = 0;
  alignas(32) std::array<uint32_t, max_job_vertices> vertex_indices_ = {};
  alignas(32) std::array<uint32_t, max_job_vertices> instance_indices_ = {};
  std::array<uint16_t, max_job_vertices> element_vertices_ = {};
  std::array<AssembledPrimitive, max_job_primitives> primitives_ = {};
  // From the low bits of an index to the last vertex that had them. It is checked, and so is never cleared.
  std::array<uint16_t, cache_size> cache_ = {};
};

}  // namespace scoria::engine
