// The meaning of each exact ALU operation, on zero-extended bits. Folding and the interpreter
// share it. The thread must be in the default floating-point state.
#pragma once

#include <cstdint>

#include "ir/opcodes.h"

namespace scoria::ir {

// Rounds once, to nearest even.
uint64_t encode_float(unsigned bits, double number);
double decode_float(unsigned bits, uint64_t encoded);

// `source_bits` is the width of the first operand.
uint64_t evaluate(Op op, unsigned bits, unsigned source_bits, uint64_t a, uint64_t b = 0, uint64_t c = 0);

// The operation by which an atomic other than an exchange combines its value with memory.
Op arithmetic_of(AtomicOp op);

// The value that an atomic operation leaves in memory.
uint64_t evaluate_atomic(AtomicOp op, unsigned bits, uint64_t old, uint64_t value, uint64_t comparand);

// The value that a subgroup reduction by `op` gives for no invocations.
uint64_t reduction_identity(Op op, unsigned bits);

}  // namespace scoria::ir
