// The CPU back end's own passes. They say in IR what a GPU's hardware would do, so that the optimiser sees it too.
#pragma once

#include "backend_cpu/plan.h"
#include "ir/ir.h"

namespace scoria::cpu {

// Expresses votes, elections, reductions and scans by ballots and 32-bit moves between lanes.
bool lower_subgroups(ir::Shader& shader, ir::Impl& impl);

// Hands image instructions to the host's texture unit.
bool lower_images(ir::Shader& shader, ir::Impl& impl, const BatchPlan& plan);

// Reads descriptors and push constants from the DispatchState, and interleaves the lanes' private memory.
bool lower_memory(ir::Shader& shader, ir::Impl& impl, const BatchPlan& plan);

// Fills constant tables before the loops that lower_invocations made.
bool hoist_constant_stores(ir::Shader& shader, ir::Impl& impl, const BatchPlan& plan);

// Wraps the shader in loops over a row of workgroups and over batches, and derives the invocation's ids from them.
bool lower_invocations(ir::Shader& shader, ir::Impl& impl, const BatchPlan& plan);

// Derives a tessellation control shader's InvocationId from the batch that runs.
bool lower_invocation_id(ir::Shader& shader, ir::Impl& impl, const BatchPlan& plan);

}  // namespace scoria::cpu
