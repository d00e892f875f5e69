// Records what a shader uses, for the back end.
#include "ir/passes/lower/passes.h"
#include "ir/walk.h"

namespace scoria::ir {
namespace {

bool is_subgroup_operation(const Instr& instr) {
  const Op op = instr.op;
  return instr.has(trait::convergent) && op != Op::barrier && op != Op::derivative && op != Op::image_read &&
         op != Op::call_host;
}

}  // namespace

bool gather_info(Shader& shader, Impl& impl) {
  bool barrier = false;
  bool subgroup_operations = false;
  for_each_instr(impl.body, [&](const Instr& instr) {
    barrier |= instr.op == Op::barrier;
    subgroup_operations |= is_subgroup_operation(instr);
  });
  ShaderInfo& info = shader.info;
  const bool changed = info.uses_barrier != barrier || info.uses_subgroup_operations != subgroup_operations;
  info.uses_barrier = barrier;
  info.uses_subgroup_operations = subgroup_operations;
  return changed;
}

}  // namespace scoria::ir
