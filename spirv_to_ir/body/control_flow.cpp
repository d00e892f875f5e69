#include "spirv_to_ir/body/control_flow.h"

#include "spirv_to_ir/body/functions.h"
#include "spirv_to_ir/body/switch.h"
#include "spirv_to_ir/values.h"

namespace scoria::spirv {
namespace {

using enum spv::Op;

// Replaces a scope by its contents, without the exit at their end if that is the scope's own.
void dissolve(ir::Construct& scope) {
  if (!scope.exits.empty()) ir::remove(*scope.body().last);
  for (ir::Instr& instr : scope.body().instrs()) ir::move(instr, ir::Cursor::before(scope));
  ir::remove(scope);
}

// Each step returns the block to go on with in the same IR block, or null once that has its terminator.
class Walker {
 public:
  explicit Walker(Context& context) : context_(context), b_(context.b) {}

  void walk(Block* block) {
    while (block && !jump_to(*block)) block = translate(*block);
  }

 private:
  // While it lives, a branch to `follower` exits the construct.
  class Open {
   public:
    Open(Walker& walker, ir::Construct& construct, Block& follower)
        : walker_(walker), follower_(follower), outer_(follower.exits), outer_depth_(follower.exit_depth) {
      walker.descend();
      follower.exits = &construct;
      follower.exit_depth = walker.depth_;
    }
    ~Open() {
      --walker_.depth_;
      follower_.exits = outer_;
      follower_.exit_depth = outer_depth_;
    }
    Open(const Open&) = delete;
    Open& operator=(const Open&) = delete;

   private:
    Walker& walker_;
    Block& follower_;
    ir::Construct* outer_;
    unsigned outer_depth_;
  };

  void descend() {
    constexpr unsigned innermost = 2;  // A store can be a loop with an `if` in it.
    check_limit(++depth_ + innermost, ir::limits::nesting_depth, "the nesting depth of control flow");
  }

  Block& block_at(Id label) { return *context_.ids.get<Label>(label).block; }

  // Emits the jump, if a branch to this block leaves a construct or a case.
  bool jump_to(const Block& block) {
    if (block.exits) {
      b_.exit(*block.exits);
    } else if (block.starts) {
      block.starts->owner->fall_into(*block.starts);
    }
    return block.exits || block.starts;
  }

  Block* translate(Block& block) {
    if (block.is_loop_header) return translate_loop(block);
    const BlockEnd end = translate_instructions(context_, block);
    if (end.merge.opcode != OpSelectionMerge) return translate_branch(end.branch);
    Block& merge = block_at(end.merge[0]);
    if (end.branch.opcode == OpSwitch) return translate_switch(end.branch, merge);
    if (end.branch.opcode != OpBranchConditional) invalid("it cannot follow OpSelectionMerge");
    return translate_selection(end.branch, merge);
  }

  // A terminator that opens no construct of its own.
  Block* translate_branch(const Instruction& branch) {
    switch (branch.opcode) {
      case OpBranch: return &block_at(branch[0]);
      case OpBranchConditional: return translate_conditional_exit(branch);
      case OpSwitch: invalid("it has no OpSelectionMerge");
      case OpKill:
      case OpTerminateInvocation:
        context_.require_fragment_stage();
        b_.emit(ir::Op::terminate, 0, {});
        [[fallthrough]];
      case OpUnreachable: b_.return_(); return nullptr;
      default: translate_return(context_, branch); return nullptr;
    }
  }

  ir::Value condition_of(const Instruction& branch) {
    if (type_of(context_, branch[0]).kind != Kind::boolean) invalid("the condition is not a Boolean");
    return value_of(context_, branch[0])[0];
  }

  // The side that leaves the most constructs goes in an `if`, and the other follows it.
  Block* translate_conditional_exit(const Instruction& branch) {
    ir::Value condition = condition_of(branch);
    const std::array targets = {&block_at(branch[1]), &block_at(branch[2])};
    if (targets[0] == targets[1]) return targets[0];
    const auto depth_after = [&](const Block* to) {
      return to->exits ? to->exit_depth : depth_ + (to->starts ? 1 : 2);
    };
    const size_t leaving = depth_after(targets[0]) <= depth_after(targets[1]) ? 0 : 1;

    ir::Construct& construct = b_.begin_if(condition);
    descend();
    for (size_t side = 0; side < targets.size(); ++side) {
      if (side == 1) b_.begin_else(construct);
      side == leaving ? walk(targets[side]) : b_.exit(construct);
    }
    --depth_;
    b_.end(construct);
    return targets[1 - leaving];
  }

  Block* translate_selection(const Instruction& branch, Block& merge) {
    ir::Value condition = condition_of(branch);
    Block& if_true = block_at(branch[1]);
    Block& if_false = block_at(branch[2]);
    if (&if_true == &if_false) return scope_before(merge, [&] { walk(&if_true); });

    ir::Construct& construct = b_.begin_if(condition);
    const Open open(*this, construct, merge);
    walk(&if_true);
    b_.begin_else(construct);
    walk(&if_false);
    return close(construct, merge);
  }

  Block* translate_switch(const Instruction& branch, Block& merge) {
    Switch selection(context_, branch);
    const auto walk_case = [&](Block& first) { walk(first.exits ? &first : translate(first)); };
    return scope_before(merge, [&] {
      if (selection.cases().size() == 1) return walk_case(*selection.cases()[0]->block);
      descend();
      for (Case* entry : selection.cases()) {
        selection.begin_case(*entry);
        walk_case(*entry->block);
        selection.end_case();
        context_.check_instruction_count();
      }
      --depth_;
      selection.arrange();
      // Every invocation has left by now, so this must not be what makes the merge block reachable.
      merge.exits->exits.empty() ? b_.return_() : b_.exit(*merge.exits);
    });
  }

  // loop { header; scope { body } scope { continue construct } repeat }
  Block* translate_loop(Block& header) {
    ir::Construct& loop = b_.begin_loop();
    const BlockEnd end = translate_instructions(context_, header);
    if (end.merge.opcode != OpLoopMerge) invalid("a loop header must end with OpLoopMerge and a branch");
    loop.location = b_.location;
    Block& merge = block_at(end.merge[0]);
    const Open open(*this, loop, merge);

    Block* next = scope_before(block_at(end.merge[1]), [&] { walk(translate_branch(end.branch)); });
    if (next && next != &header) next = scope_before(header, [&] { walk(next); });
    if (next) b_.repeat(loop);
    return close(loop, merge);
  }

  // Runs `fill` in a scope that branches to `follower` leave. The scope stays only if one does so early.
  template <typename Fill>
  Block* scope_before(Block& follower, const Fill& fill) {
    ir::Construct& scope = b_.begin_scope();
    const Open open(*this, scope, follower);
    fill();
    b_.end(scope);
    const size_t exits = scope.exits.size();
    if (exits == 0 || (exits == 1 && scope.exits[0] == scope.body().last)) dissolve(scope);
    return exits == 0 ? nullptr : &follower;
  }

  Block* close(ir::Construct& construct, Block& merge) {
    b_.end(construct);
    if (!construct.exits.empty()) return &merge;
    b_.return_();  // Never reached, but a block needs a terminator.
    return nullptr;
  }

  Context& context_;
  ir::Builder& b_;
  unsigned depth_ = 0;
};

}  // namespace

void translate_control_flow(Context& context, Block& first) {
  Walker(context).walk(&first);
  context.check_instruction_count();
}

}  // namespace scoria::spirv
