// Visits instructions in program order. Recursion follows the nesting of constructs, which ir/limits.h bounds.
#pragma once

#include "ir/ir.h"

namespace scoria::ir {

template <typename Visit>
void for_each_nested(const Instr& instr, Visit&& visit);

// Visits a construct before its contents. `visit` may remove the instruction that it is given, unless that is a
// construct. Phis are not visited: they are in their construct's lists.
template <typename Visit>
void for_each_instr(const Block& block, Visit&& visit) {
  for (Instr& instr : block.instrs()) {
    visit(instr);
    for_each_nested(instr, visit);
  }
}

// Visits what is inside `instr`, if it is a construct.
template <typename Visit>
void for_each_nested(const Instr& instr, Visit&& visit) {
  if (const Construct* construct = instr.as_construct()) {
    for (const Block& block : construct->blocks()) for_each_instr(block, visit);
  }
}

}  // namespace scoria::ir
