// Roughly how long an instruction runs, in additions, for the passes that choose whether to speculate it.
#pragma once

#include "ir/ir.h"

namespace scoria::ir {

// Whether a load reads the same place in every invocation, as far as its pointer shows at a glance.
inline bool has_fixed_address(const Instr& load) {
  Value pointer = load.operand(0)->op == Op::ptr_offset ? load.operand(0)->operand(0) : load.operand(0);
  return load.space() == Space::push_constant || (pointer->op == Op::buffer_ptr && pointer->operand(0)->is_constant());
}

inline unsigned run_cost(const Instr& instr) {
  switch (instr.op) {
    case Op::extract:
    case Op::system_value:
    case Op::variable_ptr:
    case Op::buffer_ptr:
    case Op::descriptor:
    case Op::ptr_cast:
    case Op::ptr_offset: return 0;
    case Op::load_interpolated: return 3;
    case Op::fdiv:
    case Op::fsqrt:
    case Op::frsq: return 6;
    case Op::udiv:
    case Op::idiv:
    case Op::umod:
    case Op::irem:
    case Op::imod: return instr.operand(1)->is_constant() ? 6 : 20;
    case Op::fexp2:
    case Op::flog2:
    case Op::fsin:
    case Op::fcos: return 14;
    default: break;
  }
  if (!instr.is_load()) return 1;
  // Any other load may have to gather, and a guard often keeps it in bounds.
  return has_fixed_address(instr) ? 1 + instr.components : 20;
}

}  // namespace scoria::ir
