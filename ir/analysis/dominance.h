// Numbers instructions in program order. Scoping is lexical, so a value dominates what follows it up to the end of its
// block, and the numbers answer that in constant time. Any change to the impl outdates them.
#pragma once

#include <vector>

#include "ir/ir.h"

namespace scoria::ir {

class Dominance {
 public:
  Dominance(const Shader& shader, const Impl& impl);

  // Whether `a` is `b`, or is in scope at it. A construct dominates its contents, but its phis do not.
  bool dominates(const Instr& a, const Instr& b) const {
    return position(a) <= position(b) && position(b) < places_[a.id].scope_end;
  }

  // Constants and parameters stand at 0, header phis just after their loop, and phis at their construct's end.
  uint32_t position(const Instr& instr) const { return places_[instr.id].position; }
  // After the construct's contents, and before the next instruction.
  uint32_t end(const Construct& construct) const { return places_[construct.id].construct_end; }
  uint32_t position_count() const { return position_count_; }

 private:
  struct Place {
    uint32_t position = 0;
    uint32_t construct_end = 0;
    uint32_t scope_end = UINT32_MAX;
  };

  void number(const Block& block);
  void number_construct(const Construct& construct);

  std::vector<Place> places_;  // By id.
  uint32_t position_count_ = 1;
};

}  // namespace scoria::ir
