// The rules that one instruction must keep by itself: operand counts, widths and immediates.
#pragma once

#include <string>

#include "ir/ir.h"

namespace scoria::ir {

// The first rule that `instr` breaks, or an empty string. Its operands must be set.
std::string broken_operation_rule(const Shader& shader, const Instr& instr);

}  // namespace scoria::ir
