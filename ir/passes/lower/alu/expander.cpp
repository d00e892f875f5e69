// Decides which expansion an operation gets, and runs that over a shader.
#include "ir/passes/lower/alu/expander.h"

#include <algorithm>

#include "ir/passes/lower/passes.h"
#include "ir/passes/rewrite.h"
#include "support/error.h"

namespace scoria::ir {
namespace alu {
namespace {

bool is_narrow(unsigned bits) { return bits == 8 || bits == 16; }

bool is_division(Op op) {
  return op == Op::udiv || op == Op::idiv || op == Op::umod || op == Op::irem || op == Op::imod;
}

Value expand_missing(Expander& e, const Operation& operation) {
  const OpInfo& op = info(operation.op);
  if (op.traits & trait::inexact) return expand_transcendental(e, operation);
  if (op.signature == Signature::integer_to_float || op.signature == Signature::float_to_integer) {
    return expand_conversion(e, operation);
  }
  return is_division(operation.op) ? expand_division(e, operation) : expand_integer(e, operation);
}

}  // namespace

Value Expander::build(const Operation& operation) {
  if (Value expanded = expand(operation)) return expanded;
  const std::array operands = {operation.a, operation.b, operation.c};
  return builder_.emit(operation.op, operation.bits, std::span(operands).first(info(operation.op).operands));
}

Value Expander::expand(const Operation& operation) {
  if (is_narrow(operation.bits) || is_narrow(operation.a->bits)) return widen(*this, operation);
  if (is_division(operation.op) && operation.b->is_constant()) return divide_by_constant(*this, operation);
  if (integers_ == Integers::words_only && (operation.bits == 64 || operation.a->bits == 64)) {
    const Signature signature = info(operation.op).signature;
    if (signature == Signature::pack || signature == Signature::unpack) return nullptr;
    Value split = split_in_halves(*this, operation);
    return split ? split : expand_missing(*this, operation);
  }

  const unsigned bits =
      info(operation.op).signature == Signature::float_to_integer ? operation.bits : operation.a->bits;
  const OpSet& missing = bits == 64 ? options_.missing_64 : options_.missing_32;
  if (bits == 1 || !missing[static_cast<size_t>(operation.op)]) return nullptr;
  if (Value expanded = expand_missing(*this, operation)) return expanded;
  fail(ErrorKind::unsupported, "the target lacks {}-bit {}, which has no expansion", bits, info(operation.op).name);
}

uint64_t upper_bound(const Instr& value) {
  const uint64_t most = bit_mask(value.bits);
  if (value.op == Op::u2u) return std::min(most, bit_mask(value.operand(0)->bits));
  if (value.operands.size() != 2 || !value.operand(1)->is_constant()) return most;
  const uint64_t literal = value.operand(1)->literal();
  if (value.op == Op::ushr) return most >> literal % value.bits;
  return value.op == Op::iand || value.op == Op::umin ? literal : most;
}

}  // namespace alu

bool lower_alu(Shader& shader, Impl& impl, const AluOptions& options) {
  return replace_each(shader, impl, [&](Builder& b, Instr& instr) -> Value {
    if (!is_alu(instr.op)) return nullptr;
    const auto [first, second, third] = Expression::of(instr).operands;
    // The expansions count on each rounding being as written.
    b.exact = true;
    return alu::Expander(b, options).expand({instr.op, instr.bits, first, second, third});
  });
}

}  // namespace scoria::ir
