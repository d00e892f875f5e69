// Runs a geometry function, and assembles the strips that it emits.
#pragma once

#include <array>
#include <vector>

#include "engine/raster/assembly/job_output.h"

namespace scoria::engine {

// One thread's.
class GeometryStage {
 public:
  GeometryStage(JobOutput& output, Tallies& tallies) : output_(output), tallies_(tallies) {}

  void run(const fixed_function::PrimitiveList& input, const Draw& draw, Worker& worker);

 private:
  void pass_on(const fixed_function::GeometryCall& call, ItemRange slots, uint32_t vertex_count, const Draw& draw);
  void assemble(const fixed_function::Row* vertices, ItemRange emitted, uint32_t input_id, const Draw& draw,
                const Topology& topology);

  JobOutput& output_;
  Tallies& tallies_;
  Scratch emitted_;
  Scratch counts_;
  std::array<std::vector<AssembledPrimitive>, ir::max_streams> primitives_;
};

}  // namespace scoria::engine
