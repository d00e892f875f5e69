// Places, moves and removes instructions, and redirects uses.
#pragma once

#include "ir/ir.h"

namespace scoria::ir {

// A place between instructions.
struct Cursor {
  Block* block = nullptr;
  Instr* next = nullptr;  // Null at the block's end.

  static Cursor at_start(Block& block) { return {&block, block.first}; }
  static Cursor at_end(Block& block) { return {&block, nullptr}; }
  static Cursor before(Instr& instr) { return {instr.block, &instr}; }
  // The first place where `def` is in scope. It may be a phi or a parameter, but not a constant.
  static Cursor after(Instr& def);
};

void insert(Instr& instr, Cursor cursor);
void move(Instr& instr, Cursor cursor);
// Drops an instruction and all that is nested in it. Uses of what it defines must go too, before or after.
void remove(Instr& instr);

void rewrite_uses(Instr& old, Value replacement);
// Redirects the uses of `old` that come after `marker`, which is later in the same block. Uses up to and including
// the marker stay, with those nested in the constructs there.
void rewrite_uses_after_instr(Instr& old, Value replacement, const Instr& marker);
// With the replacement's own instruction as the marker, so that it may be computed from `old`.
void rewrite_uses_after(Instr& old, Value replacement);
// Redirects every use, and removes `old`.
void replace(Instr& old, Value replacement);

// Whether `inner` is `outer` or nested in it.
bool encloses(const Block& outer, const Block& inner);

}  // namespace scoria::ir
