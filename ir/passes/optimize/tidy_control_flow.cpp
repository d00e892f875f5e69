#include "ir/passes/optimize/tidy_control_flow.h"

#include <algorithm>
#include <utility>

#include "ir/passes/optimize/restructure.h"

namespace scoria::ir {
namespace {

void swap_arms(Construct& branch) {
  Instr* then_first = branch.then_block().first;
  Instr* else_first = branch.else_block().first;
  move_range(then_first, nullptr, Cursor::at_end(branch.else_block()));
  move_range(else_first, then_first, Cursor::at_end(branch.then_block()));
}

// Whether every exit from the construct merely lands on another exit, and going straight there saves a construct:
// a scope that ends a scope or a loop, or a guard that leaves for the same place.
bool lands_on_exit(const Construct& construct) {
  if (construct.next->op != Op::exit) return false;
  const Jump& landing = *construct.next->as_jump();
  if (const Block* leaving = leaving_arm(construct)) {
    return final_exit(*leaving) && final_exit(*leaving)->target == landing.target;
  }
  // Each exit takes on the landing's operands, which must not multiply.
  const bool stays_small = landing.operands.size() <= 2 * construct.phis.size() + max_components;
  return construct.op == Op::scope && landing.target->op != Op::if_ && stays_small;
}

// The arm whose terminator stays within the fewest constructs.
Block& nearest_going_arm(Construct& branch) {
  for (const Construct* outer = branch.block->parent; outer; outer = outer->block->parent) {
    for (Block& arm : branch.blocks()) {
      if (final_exit(arm) && final_exit(arm)->target == outer) return arm;
    }
  }
  return branch.else_block();
}

void clear_phis(Construct& construct) {
  for (Value phi : construct.phis) drop_phi(*phi);
  compact_phis(construct);
}

}  // namespace

void ControlFlowTidier::enter(Construct& construct) {
  if (construct.op == Op::loop) remove_steady_header_phis(construct);
  if (construct.op != Op::if_) return;
  if (construct.operand(0)->op == Op::inot) {
    construct.operands[0].set(construct.operand(0)->operand(0));
    swap_arms(construct);
    changed_ = true;
  }
  if (construct.operand(0)->is_constant()) {
    if (construct.operand(0)->is_constant(0)) swap_arms(construct);
    remove_range(construct.else_block().first, nullptr);
    turn_into_scope(b_.shader(), construct);
    changed_ = true;
  }
}

Instr* ControlFlowTidier::leave(Construct& construct) {
  if (construct.op == Op::loop) remove_steady_header_phis(construct);
  Instr* next = construct.next;
  if (construct.op == Op::scope && dissolve_scope(construct)) {
    changed_ = true;
    return next;
  }
  if (lands_on_exit(construct)) thread_exits(construct);
  if (construct.exits.empty()) {
    if (construct.op == Op::loop) {
      clear_after_endless_loop(construct);
      return nullptr;
    }
    changed_ = true;
    next = nullptr;
    remove_range(construct.next, nullptr);
    if (construct.op == Op::scope) {
      move_range(construct.body().first, nullptr, Cursor::before(construct));
      remove(construct);
      return nullptr;
    }
    give_exit(construct);
  }
  if (construct.op == Op::scope) narrow_scope(construct);
  remove_agreeing_phis(construct);
  if (construct.op == Op::if_) tidy_if(construct);
  return next;
}

void ControlFlowTidier::remove_steady_header_phis(Construct& loop) {
  const Instr* repeat = back_edge(loop);
  if (!repeat) {
    turn_into_scope(b_.shader(), loop);
    changed_ = true;
    return;
  }
  for (size_t i = 0; i < loop.header_phis.size(); ++i) {
    if (repeat->operand(i) != loop.header_phis[i] && repeat->operand(i) != loop.operand(i)) continue;
    replace_phi(*loop.header_phis[i], loop.operand(i));
    changed_ = true;
  }
  compact_phis(loop);
}

void ControlFlowTidier::remove_agreeing_phis(Construct& construct) {
  for (size_t i = 0; i < construct.phis.size(); ++i) {
    Value value = construct.exits[0]->operand(i);
    if (!std::ranges::all_of(construct.exits, [&](const Jump* exit) { return exit->operand(i) == value; })) continue;
    if (!value->is_constant() && !encloses(*value->block, *construct.block)) continue;
    replace_phi(*construct.phis[i], value);
    changed_ = true;
  }
  compact_phis(construct);
}

// Moves out what comes before the first chance to exit the scope.
void ControlFlowTidier::narrow_scope(Construct& scope) {
  values_.clear();
  for (Jump* exit : scope.exits) values_.push_back(&holder_in(scope.body(), *exit));
  std::ranges::sort(values_);
  while (!std::ranges::binary_search(values_, scope.body().first)) {
    move(*scope.body().first, Cursor::before(scope));
    changed_ = true;
  }
}

// Sends the construct's exits on to where the exit after it goes.
void ControlFlowTidier::thread_exits(Construct& construct) {
  const Jump& landing = *construct.next->as_jump();
  while (!construct.exits.empty()) {
    Jump& exit = *construct.exits.back();
    values_.clear();
    for (const Use& use : landing.operands) {
      Value value = use.def();
      const bool is_own_phi = value->op == Op::phi && static_cast<Phi*>(value)->construct == &construct;
      values_.push_back(is_own_phi ? exit.operand(value->get(Imm::index)) : value);
    }
    b_.advance_to_replace(exit);
    b_.exit(*landing.target, values_);
    remove(exit);
  }
}

// Nothing after the loop runs, but its block needs a terminator all the same.
void ControlFlowTidier::clear_after_endless_loop(Construct& loop) {
  Instr& terminator = *loop.block->last;
  for (Use& use : terminator.operands) {
    if (use.def()->is_constant()) continue;
    use.set(b_.constant(use.def()->bits, 0));
    changed_ = true;
  }
  changed_ |= loop.next != &terminator || !loop.phis.empty();
  remove_range(loop.next, &terminator);
  clear_phis(loop);
}

// For an if with no exit, which now ends its block: one arm's terminator, or both, move after it.
void ControlFlowTidier::give_exit(Construct& branch) {
  clear_phis(branch);
  const Jump* then_exit = final_exit(branch.then_block());
  const Jump* else_exit = final_exit(branch.else_block());
  if (then_exit && else_exit && then_exit->target == else_exit->target) return join_arms(branch);
  Block& arm = nearest_going_arm(branch);
  move_range(arm.first, nullptr, Cursor::after(branch));
  b_.advance_to(Cursor::at_end(arm));
  b_.exit(branch);
}

void ControlFlowTidier::join_arms(Construct& branch) {
  Construct& target = *final_exit(branch.then_block())->target;
  for (const Block& arm : branch.blocks()) {
    Instr& exit = *arm.last;
    values_.clear();
    for (const Use& use : exit.operands) values_.push_back(use.def());
    b_.advance_to_replace(exit);
    b_.exit(branch, values_);
    remove(exit);
  }
  b_.end(branch);
  b_.exit(target, branch.phis);
}

void ControlFlowTidier::tidy_if(Construct& branch) {
  if (is_empty(branch.then_block()) && is_empty(branch.else_block())) {
    replace_with_selects(b_, branch);
    changed_ = true;
  } else if (const Block* leaving = leaving_arm(branch)) {
    const Block& passing = other_arm(*leaving);
    changed_ |= !is_empty(passing);
    move_range(passing.first, passing.last, Cursor::after(branch));
    for (Value phi : branch.phis) rewrite_uses(*phi, passing.last->operand(phi->get(Imm::index)));
    clear_phis(branch);
  }
}

}  // namespace scoria::ir
