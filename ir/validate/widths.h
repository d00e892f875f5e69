// The widths that each operation takes and gives. The validator checks them, and the text form leaves them unsaid.
#pragma once

#include "ir/ir.h"

namespace scoria::ir {

// Widths or-ed together, since each is a power of two.
using WidthSet = unsigned;
inline constexpr WidthSet float_widths = 16 | 32 | 64;
inline constexpr WidthSet integer_widths = 8 | float_widths;
inline constexpr WidthSet all_widths = 1 | integer_widths;

constexpr uint32_t bytes_in_memory(unsigned bits) { return bits == 1 ? 4 : bits / 8; }

WidthSet result_widths(Op op);
// Whether the operand at `index` is as wide as the result.
bool has_result_width(Op op, size_t index);
// It looks at the result, the immediates, the phis that the operand feeds and earlier operands, but at no later one.
WidthSet operand_widths(const Instr& instr, size_t index);

}  // namespace scoria::ir
