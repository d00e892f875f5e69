// Which instruction a subgroup runs next, and in which lanes. Lanes that leave a construct wait after it for the rest.
#include <algorithm>

#include "ir/interpreter/subgroup.h"
#include "support/error.h"

namespace scoria::ir::interpreter {

void Subgroup::start() {
  const Shader& shader = workgroup_.shader;
  active_ = {bit_mask(std::min(shader.info.subgroup_size, shader.info.workgroup_invocations() - first_invocation_))};
  frames_.assign(1, {});
  next_ = shader.functions[shader.entry_point].impl.body.first;
  steps_ = 0;
}

const Instr* Subgroup::run_to_barrier() {
  while (next_) {
    if (++steps_ > workgroup_.dispatch.step_limit) {
      fail(ErrorKind::over_limit, "a subgroup ran more than {} instructions", workgroup_.dispatch.step_limit);
    }
    const Instr& instr = *next_;
    next_ = instr.next;
    switch (instr.op) {
      case Op::barrier: return &instr;
      case Op::if_: enter_if(*instr.as_construct()); break;
      case Op::loop:
      case Op::scope:
        pass_operands(instr, instr.as_construct()->header_phis);
        enter(instr, instr.as_construct()->body());
        break;
      case Op::exit:
        pass_operands(instr, instr.as_jump()->target->phis);
        leave(instr.as_jump()->target);
        break;
      case Op::repeat:
        pass_operands(instr, instr.as_jump()->target->header_phis);
        next_ = instr.block->first;
        break;
      case Op::call: call(instr); break;
      case Op::return_: leave(current_call()); break;
      default: execute(instr); break;
    }
  }
  return nullptr;
}

void Subgroup::enter(const Instr& instr, const Block& block) {
  frames_.push_back({.instr = &instr});
  next_ = block.first;
}

void Subgroup::enter_if(const Construct& branch) {
  const LaneSet taken = true_lanes(branch.operand(0));
  enter(branch, branch.arms[taken.empty() ? 1 : 0]);
  if (taken.empty()) return;
  frames_.back().awaiting_else = {active_.bits & ~taken.bits};
  active_ = taken;
}

void Subgroup::call(const Instr& instr) {
  if (std::ranges::count(frames_, &instr, &Frame::instr) != 0) fail(ErrorKind::invalid_input, "a function recurses");
  const Impl& callee = workgroup_.shader.functions[instr.get(Imm::function)].impl;
  pass_operands(instr, callee.parameters);
  enter(instr, callee.body);
}

// All are read before any is written, since header phis may feed each other.
void Subgroup::pass_operands(const Instr& instr, std::span<const Value> receivers) {
  if (receivers.empty()) return;
  std::vector<uint64_t> values(receivers.size());
  for (const unsigned lane : active_) {
    for (size_t i = 0; i < values.size(); ++i) values[i] = operand(instr, i, lane);
    for (size_t i = 0; i < values.size(); ++i) registers_.of(receivers[i])[lane] = values[i];
  }
}

const Instr* Subgroup::current_call() const {
  const auto is_function = [](const Frame& frame) { return !frame.instr || frame.instr->op == Op::call; };
  return std::find_if(frames_.rbegin(), frames_.rend(), is_function)->instr;
}

// Parks the active lanes after `target`, and goes on with the innermost lanes that wait.
void Subgroup::leave(const Instr* target) {
  std::ranges::find(frames_, target, &Frame::instr)->arrived.bits |= active_.bits;
  for (active_ = {}, next_ = nullptr; active_.empty() && frames_.back().instr;) {
    Frame& frame = frames_.back();
    if (!frame.awaiting_else.empty()) {
      std::swap(active_, frame.awaiting_else);
      next_ = frame.instr->as_construct()->arms[1].first;
    } else {
      active_ = frame.arrived;
      if (!active_.empty()) next_ = frame.instr->next;
      frames_.pop_back();
    }
  }
}

}  // namespace scoria::ir::interpreter
