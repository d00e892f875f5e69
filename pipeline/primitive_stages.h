// What tessellation shaders, geometry shaders and transform feedback need before they are linked.
#pragma once

#include "codegen/backend.h"
#include "pipeline/lower.h"

namespace scoria::pipeline {

// An emulated device has none of them. It throws Error for a shader of those stages, and captures nothing.
void fit_to_device(ir::Shader& shader, const codegen::Backend& backend);

// Gives both tessellation shaders the execution modes that either has. Where they disagree, the control shader's number
// of vertices stands, and the evaluation shader's other modes. Throws Error if they lack one that has no default. A
// shader that is alone has defaults for all.
void merge_tessellation_modes(const Shaders& shaders);

// Whether a stage makes points, whatever the topology.
bool makes_points(const ir::Shader& shader);

}  // namespace scoria::pipeline
