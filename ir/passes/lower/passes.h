// The passes that turn what the front end says into what a back end has. Each takes the inlined entry point, and
// returns whether it changed anything.
#pragma once

#include <cstdint>
#include <span>

#include "ir/ir.h"
#include "ir/layout.h"
#include "ir/passes/lowering_options.h"

namespace scoria::ir {

class Builder;

// Turns loads of built-in variables into system values and removes those variables. Values that the target lacks
// are derived from those that it has.
bool lower_system_values(Shader& shader, Impl& impl, const SystemValueOptions& options);

// Lays out the shared and private variables, and turns every access through a pointer into one at a base and an
// offset. `bindings` is sorted by set and binding. Throws Error if a used binding is missing or memory is too large.
bool lower_pointers(Shader& shader, Impl& impl, std::span<const BindingLayout> bindings);

// Joins adjacent 32-bit accesses into wider ones, and cuts loads down to the components that are used.
bool merge_accesses(Shader& shader, Impl& impl);

// Expresses the ALU operations that a target lacks by those that it has, and does narrow arithmetic in 32 bits.
bool lower_alu(Shader& shader, Impl& impl, const AluOptions& options);

// For a target with no 64-bit arithmetic. It runs after lower_pointers and the last simplify, and refuses 64-bit
// floats. Afterwards a back end sees only words:
// - A 64-bit operand is a pack_64. It is the address of a global access, whose offset is 0, or the data of an atomic.
// - A 64-bit result is that of an atomic, an argument or a ballot, and only unpacks use it.
bool lower_int64(Shader& shader, Impl& impl, const AluOptions& options);

// Marks all float arithmetic exact.
bool mark_floats_exact(Shader& shader, Impl& impl);

// Keeps the loads that may go through a partially bound descriptor under the conditions that guard them.
bool pin_partially_bound_loads(Shader& shader, Impl& impl, std::span<const BindingLayout> bindings);

// Records in shader.info what the code uses.
bool gather_info(Shader& shader, Impl& impl);

// x / divisor for a 32-bit x, by shifts and at most one umul_high.
Value build_udiv(Builder& b, Value x, uint32_t divisor);

}  // namespace scoria::ir
