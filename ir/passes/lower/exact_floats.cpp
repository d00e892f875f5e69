// Forbids every rewrite that could change a float's bits, as if each operation were decorated NoContraction.
#include <utility>

#include "ir/passes/lower/passes.h"
#include "ir/walk.h"

namespace scoria::ir {

bool mark_floats_exact(Shader& /*shader*/, Impl& impl) {
  bool changed = false;
  for_each_instr(impl.body, [&](Instr& instr) {
    if (is_float_arithmetic(instr.op)) changed |= !std::exchange(instr.exact, true);
  });
  return changed;
}

}  // namespace scoria::ir
