// Turns early ends into exits from a scope round the body, so that a function's body can stand in for a call, and the
// entry point has one end, at which to store its outputs.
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

void wrap_in_scope(Shader& shader, Block& body, std::span<Instr* const> returns, uint32_t depth) {
  if (depth >= limits::nesting_depth) {
    fail(ErrorKind::over_limit, "control flow nests more than {} deep", limits::nesting_depth);
  }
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

bool return_at_terminates(Shader& shader, Block& block) {
  bool changed = false;
  for (Instr& instr : block.instrs()) {
    if (Construct* construct = instr.as_construct()) {
      for (Block& arm : construct->blocks()) changed |= return_at_terminates(shader, arm);
    }
    if (instr.op != Op::terminate) continue;
    instr.op = Op::demote;
    remove_range(instr.next, nullptr);
    Builder(shader, Cursor::at_end(block)).return_();
    return true;
  }
  return changed;
}

}  // namespace

bool lower_terminate(Shader& shader, Impl& impl) {
  if (shader.info.stage != Stage::fragment || !return_at_terminates(shader, impl.body)) return false;
  std::vector<Instr*> returns;
  const uint32_t depth = find_returns(impl.body, returns);
  wrap_in_scope(shader, impl.body, returns, depth);
  return true;
}

bool lower_returns(Shader& shader) {
  bool changed = false;
  std::vector<Instr*> returns;
  for (Function& function : shader.functions) {
    if (function.removed) continue;
    returns.clear();
    const uint32_t depth = find_returns(function.impl.body, returns);
    if (returns.size() == 1) continue;
    wrap_in_scope(shader, function.impl.body, returns, depth);
    changed = true;
  }
  return changed;
}

}  // namespace scoria::ir
