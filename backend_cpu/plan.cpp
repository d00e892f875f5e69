#include "backend_cpu/plan.h"

#include <algorithm>
#include <bit>

namespace scoria::cpu {

BatchPlan plan_batches(const ir::Shader& shader, const ir::Impl& /*impl*/) {
  const ir::ShaderInfo& info = shader.info;
  const uint32_t subgroup_slices = info.subgroup_size / slice_lanes;
  const uint32_t workgroup_slices = std::bit_ceil(divide_up(info.workgroup_invocations(), slice_lanes));

  BatchPlan plan;
  plan.interleaved_slices = std::min(2U, workgroup_slices);
  plan.slices = info.uses_subgroup_operations ? subgroup_slices : std::max(plan.interleaved_slices, subgroup_slices);
  plan.batches = divide_up(info.workgroup_invocations(), plan.lanes());
  plan.batches_take_turns = info.uses_barrier && plan.batches > 1;
  return plan;
}

}  // namespace scoria::cpu
