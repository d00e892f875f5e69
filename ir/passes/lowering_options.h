// What a back end has natively. The lowering passes express the rest in terms of it.
#pragma once

#include <bitset>
#include <initializer_list>

#include "ir/opcodes.h"

namespace scoria::ir {

struct SystemValueOptions {
  bool has_global_invocation_id = false;
  // At least one of these two.
  bool has_local_invocation_id = true;
  bool has_local_invocation_index = true;
  bool workgroup_id_has_base = true;  // If not, workgroup_id_zero_based and base_workgroup are native.
  bool vertex_index_has_base = true;
  bool instance_index_has_base = true;
  bool has_subgroup_masks = false;
};

using OpSet = std::bitset<op_count>;

inline OpSet op_set(std::initializer_list<Op> ops) {
  OpSet set;
  for (const Op op : ops) set.set(static_cast<size_t>(op));
  return set;
}

// The ALU operations that a target lacks. An operation is looked up by the width of its first operand, except that a
// conversion between an integer and a float goes by the integer's width, whatever the float's.
//
// These may be missing: ineg, iabs, ishr, the integer minima and maxima, mul_high, division, bit_reverse, the bit
// counts, the inexact operations, u2f, f2u, and at 64 bits i2f and f2i. Expanding udiv or a 64-bit conversion takes
// doubles. Whatever a target has, 8- and 16-bit arithmetic is done in 32 bits, and a constant divisor becomes a
// product.
struct AluOptions {
  OpSet missing_32;
  OpSet missing_64;
};

struct LoweringOptions {
  SystemValueOptions system_values;
  AluOptions alu;
};

}  // namespace scoria::ir
