// Removes the variables that no instruction names.
#include "ir/passes/optimize/passes.h"
#include "ir/walk.h"

namespace scoria::ir {

bool remove_dead_variables(Shader& shader) {
  std::vector<bool> named(shader.variables.size());
  for (const Function& function : shader.functions) {
    if (function.removed) continue;
    for_each_instr(function.impl.body, [&](const Instr& instr) {
      if (instr.op == Op::variable_ptr) named[instr.get(Imm::variable)] = true;
    });
  }
  bool changed = false;
  for (size_t i = 0; i < named.size(); ++i) {
    Variable& variable = shader.variables[i];
    if (!named[i] && !variable.removed && variable.space != Space::output) variable.removed = changed = true;
  }
  return changed;
}

}  // namespace scoria::ir
