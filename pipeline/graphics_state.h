// The state of a graphics pipeline that changes its code.
#pragma once

#include "fixed_function/stages/state.h"

namespace scoria::pipeline {

struct GraphicsState {
  fixed_function::VertexState vertex;
  fixed_function::FragmentState fragment;
  bool draws_points = false;  // It may, by its topology or its polygon mode.
  // Outputs stay although no stage reads them. It is for looking at one shader alone.
  bool keeps_outputs = false;

  bool operator==(const GraphicsState&) const = default;
};

// Gives states that mean the same one form, for a pipeline of these stages. Throws Error if the state is invalid.
void normalize(GraphicsState& state, VkShaderStageFlags stages);

}  // namespace scoria::pipeline
