// Reads the descriptions of vertex bindings and attributes, from a pipeline or from a command.
#pragma once

#include <vector>

#include "fixed_function/stages/state.h"

namespace scoria::icd {

// `strides` gets one for each binding, up to the last that an attribute reads. Throws Error if the state is invalid.
fixed_function::VertexState read_vertex_input(const VkPipelineVertexInputStateCreateInfo& info,
                                              std::vector<uint32_t>& strides);

// Throws Error if it is past the limit.
void check_vertex_binding(uint32_t binding);

}  // namespace scoria::icd
