#include "backend_cpu/plan.h"

#include <algorithm>
#include <bit>

#include "ir/analysis/liveness.h"
#include "ir/walk.h"

namespace scoria::cpu {
namespace {

// Four slices make twice the code of two. That pays where a loop's latency or a barrier's cost is shared among them.
// Straight-line batches overlap in the processor anyway, and in a divergent loop more lanes wait for the slowest.
bool gains_from_four_slices(const ir::Shader& shader, const ir::Impl& impl, const ir::Uniformity& uniformity) {
  bool has_loop = false;
  bool has_divergent_loop = false;
  for_each_instr(impl.body, [&](const ir::Instr& instr) {
    if (instr.op != ir::Op::loop) return;
    has_loop = true;
    has_divergent_loop |= uniformity.is_divergent(*instr.as_construct());
  });
  return (has_loop || shader.info.uses_barrier) && !has_divergent_loop;
}

// By the vector registers that one slice needs in the deepest loops, which are taken to be the hottest.
uint32_t slices_that_fit(const ir::Shader& shader, const ir::Impl& impl) {
  const ir::Uniformity uniformity(shader, impl, {slice_lanes, 1});
  const auto registers = [&](const ir::Instr& value) -> unsigned {
    return uniformity.shape(value).is_varying() ? value.components * (value.bits == 64 ? 2 : 1) : 0;
  };
  const unsigned pressure = ir::Liveness(shader, impl).peak_pressure_by_loop_depth(registers).back();
  // Spilled values are mostly read as memory operands, so some spilling costs less than the latency that it hides.
  constexpr unsigned most_for_four = 8;
  constexpr unsigned most_for_two = 48;
  if (pressure <= most_for_four && gains_from_four_slices(shader, impl, uniformity)) return 4;
  return pressure <= most_for_two ? 2 : 1;
}

// Whether no invocation can tell in what order the others run.
bool invocations_are_independent(const ir::Shader& shader, const ir::Impl& impl) {
  bool independent = !shader.info.uses_barrier && shader.info.shared_size == 0;
  for_each_instr(impl.body, [&](const ir::Instr& instr) {
    if (instr.is_load() ? instr.has_side_effects() : instr.has(ir::trait::reads)) independent = false;
  });
  return independent;
}

}  // namespace

BatchPlan plan_batches(const ir::Shader& shader, const ir::Impl& impl) {
  const ir::ShaderInfo& info = shader.info;
  const uint32_t subgroup_slices = info.subgroup_size / slice_lanes;
  const uint32_t workgroup_slices = std::bit_ceil(divide_up(info.workgroup_invocations(), slice_lanes));

  BatchPlan plan;
  const bool is_one_subgroup = info.uses_subgroup_operations || info.stage != ir::Stage::compute;
  const uint32_t most = is_one_subgroup ? subgroup_slices : workgroup_slices;
  // A short graphics shader seldom needs the registers that would rule out two slices, so it is spared the estimate.
  constexpr uint32_t most_ids_when_short = 1500;
  const bool is_short = info.stage != ir::Stage::compute && most == 2 && shader.id_count() <= most_ids_when_short;
  plan.interleaved_slices = most == 1 || is_short ? most : std::min(slices_that_fit(shader, impl), most);
  plan.slices = std::max(plan.interleaved_slices, subgroup_slices);
  plan.batches = divide_up(info.workgroup_invocations(), plan.lanes());
  plan.batches_take_turns = info.uses_barrier && plan.batches > 1;

  const uint32_t all_lanes = plan.batches * plan.lanes();
  const uint32_t line = std::max(info.workgroup_size[0], plan.lanes());
  const bool has_lines = line < all_lanes && line % plan.lanes() == 0 && line % info.workgroup_size[0] == 0;
  plan.band_lanes = has_lines && invocations_are_independent(shader, impl) ? line : all_lanes;
  return plan;
}

}  // namespace scoria::cpu
