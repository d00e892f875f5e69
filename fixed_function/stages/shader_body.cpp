#include "fixed_function/stages/shader_body.h"

#include "fixed_function/stages/abi.h"
#include "support/error.h"

namespace scoria::fixed_function {

ShaderBody::ShaderBody(ir::Shader& shader, const ir::AluOptions& target)
    : impl_(get_entrypoint(shader)),
      next_(impl_.body.first),
      subgroup_size_(shader.info.subgroup_size),
      builder_(shader, ir::Cursor::at_start(impl_.body)),
      generator_(builder_, target) {
  if (subgroup_size_ > step_lanes) {
    fail(ErrorKind::unsupported, "a graphics shader's subgroup has at most {} invocations, not {}", step_lanes,
         subgroup_size_);
  }
  if (!shader.info.uses_subgroup_operations) shader.info.subgroup_size = step_lanes;
}

Int ShaderBody::common_system_value(ir::SystemValue which) {
  switch (which) {
    case ir::SystemValue::subgroup_invocation:
      return subgroup_size_ == generator_.lanes() ? generator_.lane() : generator_.lane() & (subgroup_size_ - 1);
    default: fail(ErrorKind::unsupported, "a shader reads a built-in of another stage");
  }
}

void ShaderBody::take_output(ir::Instr& store) {
  // Only fixed function reads a named slot, and only the next stage a location.
  const uint32_t unread = is_location(store.slot()) ? ir::output_flag::not_varying : ir::output_flag::not_system_value;
  if (!(store.get(ir::Imm::output_flags) & unread)) {
    outputs_[store.get(ir::Imm::slot)][store.get(ir::Imm::component)] = generator_.term<Int>(store.operand(0));
  }
  ir::remove(store);
}

}  // namespace scoria::fixed_function
