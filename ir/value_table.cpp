#include "ir/value_table.h"

#include <algorithm>
#include <utility>

#include "ir/edit.h"

namespace scoria::ir {
namespace {

// Of ids, not addresses, so that a collision falls the same way in every run.
uint32_t hash_of(const Expression& expression) {
  const auto id = [&](size_t index) -> uint64_t {
    return expression.operands[index] ? expression.operands[index]->id : 0;
  };
  const auto& [first, second, third] = expression.immediates;
  const uint64_t kind = static_cast<uint64_t>(expression.op) | expression.bits << 8 | expression.components << 16;
  // The products are independent, so they overlap.
  const uint64_t sum = (kind + (id(0) << 24)) * 0x9e3779b97f4a7c15 + id(1) * 0xc2b2ae3d27d4eb4f +
                       id(2) * 0x165667b19e3779f9 + first * 0x85ebca77c2b2ae63 + second * 0x27d4eb2f165667c5U +
                       third * 0xd6e8feb86659fd93;
  return (sum ^ sum >> 32) * 0x9e3779b97f4a7c15 >> 32;
}

}  // namespace

Expression Expression::of(const Instr& instr) {
  Expression expression{instr.op, instr.bits, instr.components, instr.immediates};
  std::ranges::transform(instr.operands, expression.operands.begin(), &Use::def);
  return expression;
}

// One slot serves each hash: an earlier instruction that lost its slot was out of scope, or a rare collision.
size_t ValueTable::probe(uint32_t hash) const {
  size_t index = hash & (slots_.size() - 1);
  while (slots_[index].value && slots_[index].hash != hash) index = (index + 1) & (slots_.size() - 1);
  return index;
}

Value ValueTable::find(const Expression& expression, const Block& block) const {
  if (used_ == 0) return nullptr;
  Value value = slots_[probe(hash_of(expression))].value;
  const bool usable = value && value->block && Expression::of(*value) == expression && encloses(*value->block, block);
  return usable ? value : nullptr;
}

void ValueTable::add(const Expression& expression, Value value) {
  if (used_ * 2 >= slots_.size()) grow();
  const uint32_t hash = hash_of(expression);
  Slot& slot = slots_[probe(hash)];
  used_ += slot.value == nullptr;
  slot = {hash, value};
}

void ValueTable::clear() {
  slots_.clear();
  used_ = 0;
}

void ValueTable::grow() {
  constexpr size_t first_size = 256;
  const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(std::max(first_size, slots_.size() * 4)));
  for (const Slot& slot : old) {
    if (slot.value) slots_[probe(slot.hash)] = slot;
  }
}

}  // namespace scoria::ir
