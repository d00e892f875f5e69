// How a workgroup is cut into batches.
#pragma once

#include <cstdint>

#include "backend_cpu/abi.h"
#include "ir/analysis/uniformity.h"
#include "ir/ir.h"

namespace scoria::cpu {

struct BatchPlan {
  uint32_t slices = 1;
  // How many slices take each instruction together. More hide latency; fewer need fewer registers.
  uint32_t interleaved_slices = 1;
  uint32_t batches = 1;  // In a workgroup.
  // The workgroup's lanes go through the whole row of workgroups this many at a time. Where workgroups are tiles of
  // an image, taking one line of each keeps memory accesses in order.
  uint32_t band_lanes = 0;
  bool batches_take_turns = false;

  uint32_t lanes() const { return slices * slice_lanes; }
  uint32_t frame_count() const { return batches_take_turns ? batches : 1; }
  ir::LaneGroup lane_group() const { return {slice_lanes, slices}; }
};

// A batch is never narrower than a subgroup, and is exactly one if the shader has subgroup operations or is not a
// compute shader.
BatchPlan plan_batches(const ir::Shader& shader, const ir::Impl& impl);

}  // namespace scoria::cpu
