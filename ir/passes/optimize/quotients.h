// Which divisions may become multiplications by a reciprocal.
#pragma once

#include "ir/ir.h"

namespace scoria::ir {

// Whether `instr` is a division whose result is rounded to a whole number. Vulkan would allow it to be an ULP off, but
// then floor(41.0 / 41.0) is 0, and mod(41.0, 41.0) is 41.
inline bool is_rounded_quotient(const Instr& instr) {
  if (instr.op != Op::fdiv) return false;
  for (const Use& use : instr.uses()) {
    const Op op = use.user()->op;
    if (op == Op::ffloor || op == Op::fceil || op == Op::ftrunc || op == Op::f2i || op == Op::f2u) return true;
  }
  return false;
}

}  // namespace scoria::ir
