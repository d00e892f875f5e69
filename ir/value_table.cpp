#include "ir/value_table.h"

#include <algorithm>
#include <utility>

#include "ir/edit.h"

namespace scoria::ir {
namespace {

// Of ids, not addresses, so that a collision falls the same way in every run.
uint32_t hash_of(const Expression& expression) {
  uint64_t hash = static_cast<uint64_t>(expression.op) | expression.bits << 8 | expression.components << 16;
  const auto mix = [&](uint64_t word) { hash = (hash ^ hash >> 29 ^ word << 24) * 0x9e3779b97f4a7c15; };
  for (const uint32_t immediate : expression.immediates) mix(immediate);
  for (Value operand : expression.operands) mix(operand ? operand->id : 0);
  return hash >> 32;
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
  constexpr size_t first_size = 64;
  const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(std::max(first_size, slots_.size() * 4)));
  for (const Slot& slot : old) {
    if (slot.value) slots_[probe(slot.hash)] = slot;
  }
}

}  // namespace scoria::ir
