#include "ir/interpreter/workgroup.h"

#include "support/error.h"

namespace scoria::ir::interpreter {

uint64_t Workgroup::ordinal(uint32_t invocation) const {
  const auto& counts = dispatch.num_workgroups;
  return ((uint64_t{id[2]} * counts[1] + id[1]) * counts[0] + id[0]) * shader.info.workgroup_invocations() + invocation;
}

uint32_t Workgroup::system_value(SystemValue which, unsigned component, uint32_t invocation) const {
  const auto& size = shader.info.workgroup_size;
  const uint32_t lanes = shader.info.subgroup_size;
  const uint32_t lane = invocation % lanes;
  const auto of = [&](const std::array<uint32_t, 3>& vector) { return component < 3 ? vector[component] : 0; };
  const auto mask = [&](uint64_t bits) { return component < 2 ? (bits & bit_mask(lanes)) >> 32 * component : 0; };
  const uint32_t local = of({invocation % size[0], invocation / size[0] % size[1], invocation / size[0] / size[1]});
  const uint32_t group = of(id) + of(dispatch.base_workgroup);

  using enum SystemValue;
  switch (which) {
    case global_invocation_id: return group * of(size) + local;
    case local_invocation_id: return local;
    case local_invocation_index: return invocation;
    case workgroup_id: return group;
    case workgroup_id_zero_based: return of(id);
    case base_workgroup: return of(dispatch.base_workgroup);
    case workgroup_size: return of(size);
    case num_workgroups: return of(dispatch.num_workgroups);
    case subgroup_size: return lanes;
    case subgroup_id: return invocation / lanes;
    case num_subgroups: return divide_up(shader.info.workgroup_invocations(), lanes);
    case subgroup_invocation: return lane;
    case subgroup_eq_mask: return mask(uint64_t{1} << lane);
    case subgroup_ge_mask: return mask(~bit_mask(lane));
    case subgroup_gt_mask: return mask(~bit_mask(lane + 1));
    case subgroup_le_mask: return mask(bit_mask(lane + 1));
    case subgroup_lt_mask: return mask(bit_mask(lane));
    case device_index:
    case instance_index_zero_based: return 0;
    case vertex_index: return dispatch.base_vertex + ordinal(invocation);
    case vertex_index_zero_based: return ordinal(invocation);
    case base_vertex: return dispatch.base_vertex;
    case instance_index:
    case base_instance: return dispatch.base_instance;
    default: fail(ErrorKind::unsupported, "the interpreter lacks system value {}", static_cast<unsigned>(which));
  }
}

}  // namespace scoria::ir::interpreter
