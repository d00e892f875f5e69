// What a back end has natively. The lowering passes express the rest in terms of it.
#pragma once

#include <bitset>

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

// The ALU operations that a target lacks. Whatever a target has, 8- and 16-bit arithmetic is done in 32 bits.
struct AluOptions {
  OpSet missing_32;
  OpSet missing_64;
};

struct LoweringOptions {
  SystemValueOptions system_values;
  AluOptions alu;
};

}  // namespace scoria::ir
