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
  void set_stipple(uint32_t factor, uint16_t pattern);
  // Attachments past the last switch are written.
  void set_written_colors(std::span<const VkBool32> switches);

  bool tests_depth = false;
  bool biases_depth = false;
  bool stipples_lines = false;
};

// Throws Error if it is past the limit.
void check_viewport_count(uint64_t count);

using CopyState = void (*)(DrawState& to, const DrawState& from);

// What copies the members that one dynamic state stands for. Throws Error if the driver lacks that state.
CopyState find_dynamic_state(VkDynamicState state);

}  // namespace scoria::icd
