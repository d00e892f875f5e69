// Prepares graphics shaders for a target that runs them apart from the fixed-function work.
//
// Such a shader keeps its system values, its derivatives, demote, is_helper and its operations on slots, and the target
// keeps helper lanes from writing memory. Each store_output is outside all control flow, stores a word that is stored
// nowhere else, and is wanted, whatever its flags. Words that are not stored may hold anything.
//
// A vertex shader stores locations, the position, the point size, the layer and the viewport. Its cull distances
// follow its clip distances in the two clip_distance slots.
//
// A fragment shader reads locations that are dense from 0, and each either by load_input alone or by load_interpolated
// alone. The position of the latter is the constant 0.5, the system value centroid_position or sample_position, or
// else any offset; those two system values have no other use but that sample_position may be read as data. The shader
// stores locations, dual_source, stencil, sample_mask, and Slot::depth: there component 0 is the depth and 3 the alpha
// for coverage. Its info.runs_per_sample is final.
//
// Each pass takes a linked shader whose pointers are lowered, and returns whether it changed anything.
#pragma once

#include "fixed_function/stages/state.h"
#include "ir/ir.h"
#include "ir/passes/lowering_options.h"

namespace scoria::fixed_function {

// Each fills in its own part of `interface`. `varying_rows` is how many locations the fragment shader reads.
bool settle_vertex_outputs(ir::Shader& shader, uint32_t varying_rows, StageInterface& interface);
bool settle_fragment_outputs(ir::Shader& shader, const FragmentState& state, StageInterface& interface);

// Where a shader finds binding N: it is the buffer with the handle first_handle + N * handle_stride, and its stride is
// the ir::Op::argument first_stride + N.
struct VertexBuffers {
  uint32_t first_handle = 0;
  uint32_t handle_stride = 0;
  uint32_t first_stride = 0;
};

// For a target with no fetch unit. Turns attributes into loads at the shader's start. It leaves dead code.
bool lower_vertex_fetch(ir::Shader& shader, const VertexState& state, const VertexBuffers& buffers,
                        const ir::LoweringOptions& target);

}  // namespace scoria::fixed_function
