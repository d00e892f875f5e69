// The rewrites of control flow that `simplify` makes at each construct.
//
// They leave this form: every if has an exit and a condition that is neither constant nor negated; every loop
// repeats; every scope starts with a construct that may exit it; and where one arm of an if never reaches the merge,
// the other is empty. So a loop reads `if (c) { exit loop } else { exit if }; rest; repeat`, or with the arms swapped.
#pragma once

#include "ir/builder.h"

namespace scoria::ir {

class ControlFlowTidier {
 public:
  explicit ControlFlowTidier(Builder& b) : b_(b) {}

  bool changed() const { return changed_; }

  // Before the construct's contents are simplified,
  void enter(Construct& construct);
  // and after. Returns the next instruction of its block that is yet to be simplified, if any.
  Instr* leave(Construct& construct);

 private:
  void remove_steady_header_phis(Construct& loop);
  void remove_agreeing_phis(Construct& construct);
  void narrow_scope(Construct& scope);
  void thread_exits(Construct& construct);
  void clear_after_endless_loop(Construct& loop);
  void give_exit(Construct& branch);
  void join_arms(Construct& branch);
  void tidy_if(Construct& branch);

  Builder& b_;
  bool changed_ = false;
  std::vector<Value> values_;  // Scratch space.
};

}  // namespace scoria::ir
