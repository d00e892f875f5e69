// A lane that is discarded leaves its quad, and so spoils its neighbours' derivatives. Vulkan allows that, but shaders
// sample after `discard` all the same, and running on as a helper takes fewer instructions too.
#include <vector>

#include "ir/passes/gpu/passes.h"
#include "ir/walk.h"

namespace scoria::ir {
namespace {

// An exit from an `if` to a scope at the top level, straight after a demote and in no loop.
bool is_discard(const Instr& instr) {
  if (instr.op != Op::exit || !instr.prev || instr.prev->op != Op::demote) return false;
  const Construct* target = instr.as_jump()->target;
  for (const Construct* left = instr.block->parent; left != target; left = left->block->parent) {
    if (left->op == Op::loop) return false;
  }
  return instr.block->parent->op == Op::if_ && target->op == Op::scope && !target->block->parent;
}

// The discard may be what keeps a lane from an endless loop, or from memory that is not there.
bool may_need_guard(const Instr& instr) {
  if (instr.op == Op::image_read) return !instr.operand(0)->is_constant() || !instr.operand(1)->is_constant();
  if (instr.op != Op::load_at) return instr.op == Op::loop;
  return instr.space() == Space::global || !instr.operand(0)->is_constant();
}

}  // namespace

bool keep_discarded_lanes(Shader& shader, Impl& impl) {
  if (!shader.info.uses_demote || shader.info.uses_subgroup_operations) return false;
  std::vector<Instr*> discards;
  for_each_instr(impl.body, [&](Instr& instr) {
    if (is_discard(instr)) discards.push_back(&instr);
    if (may_need_guard(instr)) discards.clear();
    // After its scope the lane is back, and its neighbours may look at what it brought.
    if (instr.has(trait::convergent)) {
      std::erase_if(discards, [&](Instr* exit) { return !encloses(exit->as_jump()->target->body(), *instr.block); });
    }
  });
  for (Instr* exit : discards) {
    Block& arm = *exit->block;
    remove(*exit);
    std::vector<Value> zeros;
    for (Value phi : arm.parent->phis) zeros.push_back(shader.constant(phi->bits, 0));
    Builder(shader, Cursor::at_end(arm)).exit(*arm.parent, zeros);
  }
  return !discards.empty();
}

}  // namespace scoria::ir
