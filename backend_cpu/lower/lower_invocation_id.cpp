// A tessellation control shader with barriers is a workgroup, each of whose batches is one invocation of its patches.
#include <bit>

#include "backend_cpu/lower/host_state.h"
#include "backend_cpu/lower/passes.h"
#include "ir/passes/rewrite.h"

namespace scoria::cpu {

using namespace ir;

bool lower_invocation_id(Shader& shader, Impl& impl, const BatchPlan& plan) {
  return replace_each(shader, impl, [&](Builder& b, const Instr& instr) -> Value {
    if (instr.op != Op::system_value || instr.system_value() != SystemValue::invocation_id) return nullptr;
    return b.ushr(argument(b, Argument::first_invocation), b.u32(std::countr_zero(plan.lanes())));
  });
}

}  // namespace scoria::cpu
