// Tessellates patches, and runs the evaluation function on their points.
#pragma once

#include <span>
#include <vector>

#include "engine/raster/assembly/geometry_stage.h"
#include "engine/raster/assembly/patches.h"

namespace scoria::engine {

// One thread's.
class EvaluationStage {
 public:
  EvaluationStage(GeometryStage& geometry, JobOutput& output, Tallies& tallies)
      : geometry_(geometry), output_(output), tallies_(tallies) {}

  // The pieces are of one draw and view.
  void run(std::span<const PatchPiece> pieces, Worker& worker);

 private:
  void add(const PatchPiece& piece);
  void evaluate(std::span<const PatchPiece> pieces, fixed_function::Row* vertices, size_t rows, Worker& worker);
  void run_geometry(std::span<const PatchPiece> pieces, Worker& worker);

  GeometryStage& geometry_;
  JobOutput& output_;
  Tallies& tallies_;

  // The last patch, since the next often has the same levels.
  PatchShape shape_;
  TessellatedPatch patch_;
  std::vector<uint16_t> numbers_;  // Of its points among those below.

  // The points of all the pieces, and where those of each end.
  std::vector<float> u_;
  std::vector<float> v_;
  std::vector<uint32_t> ends_;
  std::vector<AssembledPrimitive> primitives_;

  // What a geometry function takes.
  Scratch input_vertices_;
  std::vector<uint32_t> corners_;
  std::vector<uint32_t> ids_;
};

}  // namespace scoria::engine
