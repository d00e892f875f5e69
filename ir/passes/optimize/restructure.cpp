#include "ir/passes/optimize/restructure.h"

#include <algorithm>
#include <utility>

namespace scoria::ir {
namespace {

bool is_dropped(Value phi) { return !phi->block; }

void compact_operands(Instr& feeder, std::span<const Value> phis) {
  size_t kept = 0;
  for (size_t i = 0; i < phis.size(); ++i) {
    if (!is_dropped(phis[i])) feeder.operands[kept++].set(feeder.operand(i));
  }
  for (Use& use : feeder.operands.subspan(kept)) use.set(nullptr);
  feeder.operands = feeder.operands.first(kept);
}

void compact_list(std::pmr::vector<Value>& phis) {
  std::erase_if(phis, is_dropped);
  for (size_t i = 0; i < phis.size(); ++i) phis[i]->set(Imm::index, i);
}

}  // namespace

const Block* leaving_arm(const Construct& construct) {
  if (construct.op != Op::if_ || construct.exits.size() != 1) return nullptr;
  const Block& passing = *construct.exits[0]->block;
  return passing.parent == &construct ? &other_arm(passing) : nullptr;
}

Instr& holder_in(const Block& block, Instr& instr) {
  Instr* holder = &instr;
  while (holder->block != &block) holder = holder->block->parent;
  return *holder;
}

void move_range(Instr* first, const Instr* end, Cursor cursor) {
  while (first != end) move(*std::exchange(first, first->next), cursor);
}

void remove_range(Instr* first, const Instr* end) {
  while (first != end) remove(*std::exchange(first, first->next));
}

void compact_phis(Construct& construct) {
  if (std::ranges::any_of(construct.phis, is_dropped)) {
    for (Jump* exit : construct.exits) compact_operands(*exit, construct.phis);
    compact_list(construct.phis);
  }
  if (std::ranges::any_of(construct.header_phis, is_dropped)) {
    compact_operands(construct, construct.header_phis);
    if (Instr* repeat = back_edge(construct)) compact_operands(*repeat, construct.header_phis);
    compact_list(construct.header_phis);
  }
}

void turn_into_scope(Shader& shader, Construct& construct) {
  for (Value phi : construct.header_phis) replace_phi(*phi, construct.operand(phi->get(Imm::index)));
  construct.header_phis.clear();
  shader.set_operands(construct, {});
  construct.op = Op::scope;
}

bool dissolve_scope(Construct& scope) {
  Block& body = scope.body();
  if (scope.exits.size() != 1 || !falls_through(body)) return false;
  for (Value phi : scope.phis) rewrite_uses(*phi, body.last->operand(phi->get(Imm::index)));
  move_range(body.first, body.last, Cursor::before(scope));
  remove(scope);
  return true;
}

void replace_with_selects(Builder& b, Construct& branch) {
  for (const Block& arm : branch.blocks()) move_range(arm.first, arm.last, Cursor::before(branch));
  b.advance_to_replace(branch);
  for (Value phi : branch.phis) {
    const uint32_t index = phi->get(Imm::index);
    rewrite_uses(*phi, b.select(branch.operand(0), branch.then_block().last->operand(index),
                                branch.else_block().last->operand(index)));
  }
  remove(branch);
}

}  // namespace scoria::ir
