#include "ir/edit.h"

#include <utility>

#include "ir/walk.h"

namespace scoria::ir {
namespace {

void set_block(Instr& instr, Block* block) {
  instr.block = block;
  if (Construct* construct = instr.as_construct()) {
    for (Value phi : construct->phis) phi->block = block;
  }
}

void unlink(Instr& instr) {
  (instr.prev ? instr.prev->next : instr.block->first) = instr.next;
  (instr.next ? instr.next->prev : instr.block->last) = instr.prev;
}

// Takes an instruction out of its operands' use lists and its target's exits.
void release(Instr& instr) {
  for (Use& use : instr.operands) use.set(nullptr);
  set_block(instr, nullptr);
  if (instr.op == Op::exit) {
    const Jump& jump = *instr.as_jump();
    auto& exits = jump.target->exits;
    exits[jump.exit_index] = exits.back();
    exits.back()->exit_index = jump.exit_index;
    exits.pop_back();
  }
}

}  // namespace

Cursor Cursor::after(Instr& def) {
  if (def.op == Op::phi) return {def.block, static_cast<Phi&>(def).construct->next};
  if (def.op == Op::header_phi || def.op == Op::parameter) return at_start(*def.block);
  return {def.block, def.next};
}

void insert(Instr& instr, Cursor cursor) {
  set_block(instr, cursor.block);
  instr.next = cursor.next;
  instr.prev = std::exchange(cursor.next ? cursor.next->prev : cursor.block->last, &instr);
  (instr.prev ? instr.prev->next : cursor.block->first) = &instr;
}

void move(Instr& instr, Cursor cursor) {
  assert(cursor.next != &instr);
  unlink(instr);
  insert(instr, cursor);
}

void remove(Instr& instr) {
  unlink(instr);
  for_each_nested(instr, release);
  release(instr);
}

void rewrite_uses(Instr& old, Value replacement) {
  for (Use& use : old.uses()) use.set(replacement);
}

void rewrite_uses_after_instr(Instr& old, Value replacement, const Instr& marker) {
  assert(marker.block == old.block);
  std::vector<Use*> kept;
  const auto keep_uses = [&](Instr& instr) {
    for (Use& use : instr.operands) {
      if (use.def() == &old) kept.push_back(&use);
    }
  };
  const Instr* end = Cursor::after(const_cast<Instr&>(marker)).next;
  for (Instr* instr = Cursor::after(old).next; instr != end; instr = instr->next) {
    keep_uses(*instr);
    for_each_nested(*instr, keep_uses);
  }
  rewrite_uses(old, replacement);
  for (Use* use : kept) use->set(&old);
}

void rewrite_uses_after(Instr& old, Value replacement) { rewrite_uses_after_instr(old, replacement, *replacement); }

void replace(Instr& old, Value replacement) {
  rewrite_uses(old, replacement);
  remove(old);
}

bool encloses(const Block& outer, const Block& inner) {
  for (const Block* block = &inner; block; block = block->parent ? block->parent->block : nullptr) {
    if (block == &outer) return true;
  }
  return false;
}

}  // namespace scoria::ir
