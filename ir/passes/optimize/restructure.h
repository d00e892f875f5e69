// The edits of control flow that several passes share.
#pragma once

#include "ir/builder.h"

namespace scoria::ir {

// The terminator of `block`, if it is an exit.
inline Jump* final_exit(const Block& block) { return block.last->op == Op::exit ? block.last->as_jump() : nullptr; }
// Whether `block` ends by leaving its own construct.
inline bool falls_through(const Block& block) { return final_exit(block) && final_exit(block)->target == block.parent; }
// Whether that is all it does.
inline bool is_empty(const Block& block) { return block.first == block.last && falls_through(block); }
inline const Block& taken_arm(const Construct& branch, bool condition) { return branch.arms[condition ? 0 : 1]; }
inline Block& other_arm(const Block& arm) { return arm.parent->arms[&arm == &arm.parent->then_block() ? 1 : 0]; }
inline Instr* back_edge(const Construct& loop) {
  return loop.body().last->op == Op::repeat ? loop.body().last : nullptr;
}
// Of a guard, an if that one arm leaves by its terminator and that control passes in no other way: the other arm.
const Block* leaving_arm(const Construct& construct);

// The instruction of `block` that is `instr`, or that it is nested in.
Instr& holder_in(const Block& block, Instr& instr);

// These take the instructions from `first` up to, but without, `end`, which is null at the block's end.
void move_range(Instr* first, const Instr* end, Cursor cursor);
void remove_range(Instr* first, const Instr* end);

// Drops the phis that have no block, and their operands in the jumps. Marking one is `drop_phi`.
void compact_phis(Construct& construct);
inline void drop_phi(Instr& phi) { phi.block = nullptr; }
inline void replace_phi(Instr& phi, Value replacement) {
  rewrite_uses(phi, replacement);
  drop_phi(phi);
}

// Makes a loop that has no back edge, or an if that has no else block, a scope.
void turn_into_scope(Shader& shader, Construct& construct);
// Puts a scope's body in its place, if its terminator is its only exit.
bool dissolve_scope(Construct& scope);
// Puts both arms of an if in its place, and selects in place of its phis. The arms' terminators are its only exits.
void replace_with_selects(Builder& b, Construct& branch);

}  // namespace scoria::ir
