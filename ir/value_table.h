// The hash table behind value numbering: from what a mergeable instruction computes to an instruction that does.
#pragma once

#include <array>
#include <vector>

#include "ir/ir.h"

namespace scoria::ir {

struct Expression {
  Op op = Op::constant;
  uint8_t bits = 0;
  uint8_t components = 1;
  Immediates immediates = {};
  std::array<Value, 3> operands = {};  // Null beyond the op's count.

  static Expression of(const Instr& instr);
  bool operator==(const Expression&) const = default;
};

// Instructions must be added in program order. They may be removed or changed afterwards, which only causes a miss.
class ValueTable {
 public:
  // The latest instruction for `expression`, if it is in scope in `block`.
  Value find(const Expression& expression, const Block& block) const;
  void add(const Expression& expression, Value value);
  void clear();

 private:
  struct Slot {
    uint32_t hash = 0;
    Value value = nullptr;
  };

  size_t probe(uint32_t hash) const;
  void grow();

  std::vector<Slot> slots_;  // Open addressing, over a power of two.
  size_t used_ = 0;
};

}  // namespace scoria::ir
