// Records what a shader uses, for the back end.
#include "ir/passes/lower/passes.h"
#include "ir/walk.h"

namespace scoria::ir {

bool gather_info(Shader& shader, Impl& impl) {
  bool barrier = false;
  bool subgroup_operations = false;
  for_each_instr(impl.body, [&](const Instr& instr) {
    barrier |= instr.op == Op::barrier;
    subgroup_operations |= instr.op != Op::barrier && instr.has(trait::convergent);
  });
  ShaderInfo& info = shader.info;
  const bool changed = info.uses_barrier != barrier || info.uses_subgroup_operations != subgroup_operations;
  info.uses_barrier = barrier;
  info.uses_subgroup_operations = subgroup_operations;
  return changed;
}

}  // namespace scoria::ir
