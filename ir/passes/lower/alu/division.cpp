// Expansions of quotients and remainders. All come down to an unsigned quotient. Constant divisors follow Granlund
// and Montgomery, "Division by Invariant Integers using Multiplication" (1994).
#include <bit>

#include "ir/passes/lower/alu/terms.h"
#include "ir/passes/lower/passes.h"

namespace scoria::ir {
namespace alu {
namespace {

__extension__ using Uint128 = unsigned __int128;

// x is at most `limit`.
Int quotient_by_constant(Int x, uint64_t divisor, uint64_t limit) {
  if (divisor <= 1) return x;
  if (std::has_single_bit(divisor)) return x >> std::countr_zero(divisor);
  const unsigned log2 = std::bit_width(divisor) - 1;
  const Uint128 scale = Uint128{1} << (x.bits() + log2);
  const auto multiplier = static_cast<uint64_t>(scale / divisor + 1);
  const Uint128 excess = Uint128{multiplier} * divisor - scale;
  if (excess * limit < scale) return binary(Op::umul_high, x, multiplier) >> log2;

  // The multiplier needs one more bit than a register has. That bit's share, x itself, is added by an average.
  const Uint128 without_top_bit = (((Uint128{2} << log2) - divisor) << x.bits()) / divisor + 1;
  const Int product = binary(Op::umul_high, x, static_cast<uint64_t>(without_top_bit));
  return (((x - product) >> 1) + product) >> log2;
}

// A double holds the quotient of two 32-bit numbers closely enough to truncate it.
Int quotient_32(Int x, Int divisor) {
  return (x.apply<Float>(Op::u2f, 64) / divisor.apply<Float>(Op::u2f, 64)).apply<Int>(Op::f2u, 32);
}

// The reciprocal is made small by more than the four roundings can add, so no estimate is too high. The first is
// short by under 2^16, and the second then by at most 1.
Int quotient_64(Int x, Int divisor) {
  const auto real_divisor = divisor.apply<Float>(Op::u2f, 64);
  const Float reciprocal = literal_like(real_divisor, 1 - 0x1p-50) / real_divisor;
  const auto estimate = [&](Int dividend) { return dividend.apply<Float>(Op::u2f, 64) * reciprocal; };
  const auto first = estimate(x).apply<Int>(Op::f2u, 64);
  const Int rest = x - first * divisor;
  const Int second = resize(Op::u2u, 64, estimate(rest).apply<Int>(Op::f2i, 32));
  const Int quotient = first + second;
  return select(rest - second * divisor < divisor, quotient, quotient + 1);
}

Int nonzero(Int divisor) { return binary(Op::umax, divisor, 1); }

Int quotient(Int x, Int divisor, uint64_t limit) {
  if (divisor.value->is_constant()) return quotient_by_constant(x, divisor.value->literal(), limit);
  return binary(Op::udiv, x, divisor);
}

Int remainder(Int x, Int divisor, uint64_t limit) {
  if (divisor.value->is_constant() && std::has_single_bit(divisor.value->literal())) return x & (divisor - 1);
  return x - quotient(x, divisor, limit) * nonzero(divisor);
}

Int negate_if(Int sign, Int x) { return (x ^ sign) - sign; }

// Every kind of division, by an unsigned quotient.
Int divide(Op op, Int x, Int y) {
  const uint64_t limit = upper_bound(*x.value);
  if (op == Op::udiv) return quotient(x, y, limit);
  if (op == Op::umod) return remainder(x, y, limit);

  const uint64_t top_bit = uint64_t{1} << (x.bits() - 1);
  const bool by_positive = y.value->is_constant() && y.value->signed_literal() > 0;
  if (by_positive && limit < top_bit) return divide(op == Op::idiv ? Op::udiv : Op::umod, x, y);
  if (by_positive && op == Op::imod && std::has_single_bit(y.value->literal())) return remainder(x, y, limit);

  const Int magnitude = unary(Op::iabs, x);
  if (op == Op::idiv) return negate_if(sign_mask(x ^ y), quotient(magnitude, unary(Op::iabs, y), top_bit));
  const Int rest = negate_if(sign_mask(x), remainder(magnitude, unary(Op::iabs, y), top_bit));
  if (op == Op::irem) return rest;
  if (by_positive) return rest + (sign_mask(rest) & y);
  return select(is_zero(rest), rest, rest + (sign_mask(rest ^ y) & y));
}

}  // namespace

Value divide_by_constant(Expander& e, const Operation& operation) {
  return divide(operation.op, {{&e, operation.a}}, {{&e, operation.b}}).value;
}

Value expand_division(Expander& e, const Operation& operation) {
  const Int x = {{&e, operation.a}};
  const Int y = {{&e, operation.b}};
  if (operation.op != Op::udiv) return divide(operation.op, x, y).value;
  return (x.bits() == 32 ? quotient_32(x, nonzero(y)) : quotient_64(x, nonzero(y))).value;
}

}  // namespace alu

Value build_udiv(Builder& b, Value x, uint32_t divisor) {
  const AluOptions nothing_missing;
  return alu::Expander(b, nothing_missing).build({Op::udiv, 32, x, b.u32(divisor)});
}

}  // namespace scoria::ir
