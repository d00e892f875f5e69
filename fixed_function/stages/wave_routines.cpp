#include "fixed_function/stages/wave_routines.h"

#include <algorithm>

#include "fixed_function/stages/fragment_inputs.h"
#include "fixed_function/stages/fuse.h"
#include "fixed_function/stages/groups.h"

namespace scoria::fixed_function {
namespace {

using ir::Interpolation;
using ir::SamplePlace;
using ir::Slot;

Groups row_at(const Int& first_row, uint32_t row) {
  return {{&first_row, 1}, static_cast<uint32_t>(row * sizeof(ir::LaneRow)), 4};
}

Int input(FragmentInputs& inputs, uint32_t row) {
  using namespace ir::input_row;
  if (row >= frag_coord) return *inputs.system_value(ir::SystemValue::frag_coord, row - frag_coord);
  // A Primitive's planes start with 1 / w.
  if (row >= planes) return inputs.planes(SamplePlace::center)[(row - planes + 1) % 3].as<Int>();
  const Interpolation interpolation = row >= linear ? Interpolation::linear : Interpolation::perspective;
  const auto place = static_cast<SamplePlace>(row % linear / 2);
  return inputs.weights(inputs.planes(place), interpolation)[row % 2].as<Int>();
}

// The slot and component in which the fused stage looks for a row.
ir::Immediates output_of(uint32_t row, uint32_t color_count) {
  using namespace ir::output_row;
  switch (row) {
    case depth: return ir::immediates(Slot::depth, 0);
    case stencil: return ir::immediates(Slot::stencil, 0);
    case sample_mask: return ir::immediates(Slot::sample_mask, 0);
    case coverage_alpha: return ir::immediates(color_count, 3);
    default: return row >= dual_source ? ir::immediates(Slot::dual_source, row % 4) : ir::immediates(row / 4, row % 4);
  }
}

}  // namespace

void generate_wave_inputs(Generator& g, const WaveInputsKey& key) {
  static_assert(sizeof(Quad) == 4 * sizeof(uint32_t), "a quad is as far into the list as its lanes are into a row");
  static_assert(offsetof(WaveInputsCall, depth_limits) == offsetof(FragmentCall, depth_limits));
  const Int first = g.read_pointer(g.call_data(), offsetof(WaveInputsCall, quads));
  const Int end = g.read_pointer(g.call_data(), offsetof(WaveInputsCall, quads_end));
  const Int rows = g.read_pointer(g.call_data(), offsetof(WaveInputsCall, rows));
  const Int sample = key.runs_per_sample != 0 ? g.read(g.call_data(), offsetof(WaveInputsCall, sample)) : Int();
  g.repeat(first, end, step_quads * sizeof(Quad), [&](Int quad) {
    const QuadStep step(g, quad);
    FragmentInputs inputs(g, step, ir::Block(), key.samples, step.coverage(key.samples, sample), sample);
    const Int lanes = rows + (quad - first);
    for (uint32_t row = 0; row < ir::input_row::count; ++row) {
      if ((key.rows >> row & 1) != 0) row_at(lanes, row).store(g, std::array{input(inputs, row)});
    }
  });
}

WaveOutputsKey::WaveOutputsKey(const FragmentState& state, const StageInterface& interface)
    : color_count(state.colors.size()),
      logic_op(state.logic_op),
      samples(state.samples),
      alpha_to_coverage(state.alpha_to_coverage),
      alpha_to_one(state.alpha_to_one),
      smooth_lines(state.smooth_lines),
      runs_per_sample(interface.runs_per_sample),
      tests_late(interface.tests_late),
      rows(interface.output_rows) {
  std::ranges::copy(state.colors, colors.begin());
}

// It is the fused function of a shader that does nothing but copy the rows to its outputs.
void generate_wave_outputs(Generator& g, const WaveOutputsKey& key) {
  static_assert(offsetof(WaveOutputsCall, step) == 0);
  ir::Builder& b = g.builder();
  Int rows = g.read_pointer(g.call_data(), offsetof(WaveOutputsCall, rows));
  if (key.runs_per_sample != 0) {
    const Int sample = g.term<Int>(b.system_value(ir::SystemValue::sample_id));
    rows = rows + widen_to_64(sample * sizeof(ir::OutputRows));
  }
  const auto load = [&](uint32_t row) { return g.term<Int>(row_at(rows, row).load(g, 32, 1)); };
  g.when(load(ir::output_row::alive) == 0, [&] { b.emit(ir::Op::demote, 0, {}); });
  for (uint32_t row = 0; row < ir::output_row::alive; ++row) {
    if ((key.rows[row / 32] >> row % 32 & 1) == 0) continue;
    b.emit(ir::Op::store_output, 0, {load(row).value}, output_of(row, key.color_count));
  }

  const FragmentState state = {.colors = {key.colors.begin(), key.colors.begin() + key.color_count},
                               .logic_op = key.logic_op,
                               .samples = key.samples,
                               .sample_shading = key.runs_per_sample,
                               .alpha_to_coverage = key.alpha_to_coverage,
                               .alpha_to_one = key.alpha_to_one,
                               .smooth_lines = key.smooth_lines};
  b.shader().info.early_fragment_tests = key.tests_late == 0;
  StageInterface unused;
  fuse_fragment_stage(b.shader(), state, g.target(), unused);
}

}  // namespace scoria::fixed_function
