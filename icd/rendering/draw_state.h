// The state that a graphics pipeline may either fix or leave to commands.
//
// Commands keep their values apart from those of the pipeline, and a draw takes each from where its pipeline says.
// Binding a pipeline leaves the commands' values undefined where it is static, so it need not overwrite them.
#pragma once

#include "engine/raster/draw.h"

namespace scoria::icd {

// Here a value is kept while the switch that it depends on is off.
struct DrawState : engine::RasterState {
  // Throws Error if it is 0 or past the limit.
  void set_patch_corners(uint32_t count);

  bool tests_depth = false;
  bool biases_depth = false;
};

using CopyState = void (*)(DrawState& to, const DrawState& from);

// What copies the members that one dynamic state stands for. Throws Error if the driver lacks that state.
CopyState find_dynamic_state(VkDynamicState state);

}  // namespace scoria::icd
