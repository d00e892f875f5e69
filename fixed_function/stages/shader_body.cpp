#include "fixed_function/stages/shader_body.h"

#include "fixed_function/stages/abi.h"
#include "fixed_function/stages/groups.h"
#include "support/error.h"

namespace scoria::fixed_function {

ShaderBody::ShaderBody(ir::Shader& shader, const ir::AluOptions& target)
    : impl_(get_entrypoint(shader)),
      next_(impl_.body.first),
      subgroup_size_(shader.info.subgroup_size),
      padding_would_show_(shader.info.writes_memory || shader.info.uses_subgroup_operations),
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

Int ShaderBody::load_list(size_t field_offset, Int first) {
  const Int address = pointer_field(field_offset) + widen_to_64(first) * 4;
  return generator_.term<Int>(Groups{{&address, 1}, 0, 4}.load(generator_, 32, 1));
}

void ShaderBody::take_output(ir::Instr& store) {
  outputs_.take(store, generator_.term<Int>(store.operand(0)));
  ir::remove(store);
}

}  // namespace scoria::fixed_function
