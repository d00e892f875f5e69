// The state of a graphics pipeline that changes its code.
#pragma once

#include "fixed_function/stages/state.h"

namespace scoria::pipeline {

struct GraphicsState {
  fixed_function::VertexState vertex;
  fixed_function::FragmentState fragment;
  bool draws_points = false;  // It may, by its topology or its polygon mode.

  bool operator==(const GraphicsState&) const = default;
};

}  // namespace scoria::pipeline
