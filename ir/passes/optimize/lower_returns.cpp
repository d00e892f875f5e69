// Turns early returns into exits from a scope round the function's body, so that a body can stand in for a call.
#include "ir/limits.h"
#include "ir/passes/optimize/passes.h"
#include "ir/passes/optimize/restructure.h"
#include "support/error.h"

namespace scoria::ir {
namespace {

// Returns how deep the constructs in `block` nest.
uint32_t find_returns(const Block& block, std::vector<Instr*>& returns) {
  uint32_t depth = 0;
  for (Instr& instr : block.instrs()) {
    if (instr.op == Op::return_) returns.push_back(&instr);
    if (const Construct* construct = instr.as_construct()) {
      for (const Block& arm : construct->blocks()) depth = std::max(depth, 1 + find_returns(arm, returns));
    }
  }
  return depth;
}

void wrap_in_scope(Shader& shader, Block& body, std::span<Instr* const> returns) {
  Builder b(shader, Cursor::at_end(body));
  Construct& scope = b.begin_scope();
  move_range(body.first, &scope, b.cursor());
  b.end(scope);
  b.return_();
  for (Instr* instr : returns) {
    b.advance_to_replace(*instr);
    b.exit(scope);
    remove(*instr);
  }
}

}  // namespace

bool lower_returns(Shader& shader) {
  bool changed = false;
  std::vector<Instr*> returns;
  for (Function& function : shader.functions) {
    if (function.removed) continue;
    returns.clear();
    const uint32_t depth = find_returns(function.impl.body, returns);
    if (returns.size() == 1) continue;
    if (depth >= limits::nesting_depth) {
      fail(ErrorKind::over_limit, "control flow nests more than {} deep", limits::nesting_depth);
    }
    wrap_in_scope(shader, function.impl.body, returns);
    changed = true;
  }
  return changed;
}

}  // namespace scoria::ir
