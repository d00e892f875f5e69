// Builds the fixed-function work round a shader, to make the functions that abi.h and primitive_abi.h describe.
//
// Each takes a linked shader whose I/O is in slots and whose pointers are lowered, just after gather_info. Locations
// that pass to the fragment stage are dense from 0, and each word in them is read. The result has no I/O operation and
// no system value but lane_index, and its subgroup size is the number of lanes in a step. Each fills in its own part of
// `interface`.
#pragma once

#include <optional>

#include "fixed_function/stages/state.h"
#include "ir/ir.h"
#include "ir/passes/io/slot_passes.h"
#include "ir/passes/lowering_options.h"

namespace scoria::fixed_function {

struct NextStage {
  uint32_t varying_rows = 0;                // How many locations the fragment shader reads.
  std::optional<ir::SlotMask> passed = {};  // To the next function, if the rasterizer is not next.
};

// Between the two tessellation shaders.
struct Patch {
  ir::PassedSlots slots;
  uint32_t vertices = 0;
};

void fuse_vertex_stage(ir::Shader& shader, const VertexState& state, const NextStage& next,
                       const ir::AluOptions& target, StageInterface& interface);

// `inputs` are the slots that the function before passes. With barriers, the result is a workgroup with a subgroup for
// each invocation, and still reads the system value invocation_id.
void fuse_control_stage(ir::Shader& shader, ir::SlotMask inputs, const Patch& patch, const ir::AluOptions& target,
                        StageInterface& interface);

// The shader has the execution modes of both.
void fuse_evaluation_stage(ir::Shader& shader, const Patch& patch, const NextStage& next, const ir::AluOptions& target,
                           StageInterface& interface);

// Leaves private variables, all of which variables_to_ssa can take.
void fuse_geometry_stage(ir::Shader& shader, ir::SlotMask inputs, uint32_t varying_rows, const ir::AluOptions& target,
                         StageInterface& interface);

void fuse_fragment_stage(ir::Shader& shader, const FragmentState& state, const ir::AluOptions& target,
                         StageInterface& interface);

// The part of the interface that says when depth and stencil are tested, for a fragment shader that is not yet fused.
void plan_tests(const ir::Shader& shader, const FragmentState& state, StageInterface& interface);

}  // namespace scoria::fixed_function
