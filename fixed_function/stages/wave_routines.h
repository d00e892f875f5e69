// The routines that do a fragment function's fixed work before and after a shader that is not fused with it. Both have
// step_lanes lanes.
#pragma once

#include "fixed_function/stages/state.h"
#include "ir/fragment_rows.h"

namespace scoria::fixed_function {

class Generator;

struct WaveInputsKey {
  uint32_t rows = 0;  // A bit for each ir::input_row to fill.
  uint32_t samples = 1;
  uint32_t runs_per_sample = 0;
};

struct WaveInputsCall {
  const Quad* quads = nullptr;  // Whole steps, and no more than a wave.
  const Quad* quads_end = nullptr;
  DepthLimits depth_limits = {};
  ir::InputRows* rows = nullptr;
  uint32_t sample = 0;
};

// Interpolates. Its data is a WaveInputsCall.
void generate_wave_inputs(Generator& g, const WaveInputsKey& key);

// A FragmentState of fixed size, and what the shader does.
struct WaveOutputsKey {
  WaveOutputsKey(const FragmentState& state, const StageInterface& interface);

  std::array<ColorState, max_color_attachments> colors = {};
  uint32_t color_count;
  VkLogicOp logic_op;
  uint32_t samples;
  uint32_t alpha_to_coverage;
  uint32_t alpha_to_one;
  uint32_t smooth_lines;
  uint32_t runs_per_sample;
  uint32_t tests_late;
  std::array<uint32_t, 2> rows;
};

struct WaveOutputsCall {
  FragmentCall step;  // Of one step.
  // The step's first lane in the first row of an ir::OutputRows. If the shader runs per sample, one of those follows
  // for each further sample.
  const uint32_t* rows = nullptr;
};

// Settles the coverage, tests, and writes the colours. Its data is a WaveOutputsCall.
void generate_wave_outputs(Generator& g, const WaveOutputsKey& key);

}  // namespace scoria::fixed_function
