// Builds the fixed-function work round a shader, to make the functions that abi.h describes.
//
// Each takes a linked shader whose I/O is in slots and whose pointers are lowered, just after gather_info. Locations
// that pass between the stages are dense from 0, and each word in them is read. The result has no I/O operation and no
// system value but lane_index, and its subgroup size is the number of lanes in a step. Each fills in its own part of
// `interface`.
#pragma once

#include "fixed_function/stages/state.h"
#include "ir/ir.h"
#include "ir/passes/lowering_options.h"

namespace scoria::fixed_function {

// `varying_rows` is how many locations the fragment shader reads.
void fuse_vertex_stage(ir::Shader& shader, const VertexState& state, uint32_t varying_rows,
                       const ir::AluOptions& target, StageInterface& interface);

void fuse_fragment_stage(ir::Shader& shader, const FragmentState& state, const ir::AluOptions& target,
                         StageInterface& interface);

// The part of the interface that says when depth and stencil are tested, for a fragment shader that is not yet fused.
void plan_tests(const ir::Shader& shader, const FragmentState& state, StageInterface& interface);

}  // namespace scoria::fixed_function
