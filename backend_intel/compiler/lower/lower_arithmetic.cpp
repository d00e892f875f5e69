// Xe-LP has no division but an approximate reciprocal, and converts only in the thread's rounding mode.
#include "backend_intel/compiler/lower/passes.h"
#include "ir/passes/lower/alu/terms.h"
#include "ir/passes/rewrite.h"

namespace scoria::intel {
namespace {

using namespace ir;
using namespace ir::alu;

constexpr uint32_t fraction_bits = 23;
constexpr uint32_t fraction_mask = bit_mask(fraction_bits);

struct Magnitude {
  Float mantissa;  // From 1 to 2; or the magnitude itself, if that is zero, infinite or a NaN.
  Int exponent;    // With its bias.
  Bool is_regular;
};

Magnitude split(Float x) {
  const Float size = unary(Op::fabs, x);
  const Bool is_tiny = size < 0x1p-126;
  const auto bits = select(is_tiny, size * 0x1p32, size).as<Int>();
  const Int exponent = bits >> fraction_bits & 0xff;
  const Bool is_regular = exponent - 1 < 254;
  const auto mantissa = ((bits & fraction_mask) | 0x3f800000).as<Float>();
  return {select(is_regular, mantissa, size), select(is_tiny, exponent - 32, exponent), is_regular};
}

// The bits of quotient * 2^scale. The sign of the division's remainder decides the ties that a denormal result has.
Int scaled(Float quotient, Float remainder, Int scale) {
  const Int exponent = (quotient.as<Int>() >> fraction_bits) + scale;
  const Int normal = binary(Op::imax, exponent, 1);
  const Int nudge = select(remainder < 0.0, literal_like(scale, -1), binary(Op::umin, remainder.as<Int>() << 1, 1));
  const Int digits = (((quotient.as<Int>() & fraction_mask) | (fraction_mask + 1)) << 2) + nudge;
  const Int dropped = binary(Op::umin, normal - exponent, 28) + 2;
  const Int half = literal_like(scale, 1) << (dropped - 1);
  const Int rounded = (digits + (half - 1) + (digits >> dropped & 1)) >> dropped;
  return binary(Op::umin, ((binary(Op::umin, normal, 255) - 1) << fraction_bits) + rounded, 0x7f800000);
}

// Markstein's iteration on the mantissas, where nothing can overflow or underflow.
Int rounded_quotient(Float x, Float y) {
  const Magnitude a = split(x);
  const Magnitude b = split(y);
  const Float minus_divisor = unary(Op::fneg, b.mantissa);
  const Float estimate = approximate(Op::fdiv, literal_like(x, 1), b.mantissa.value);
  const Float inverse = fma(fma(minus_divisor, estimate, 1.0), estimate, estimate);
  Float quotient = a.mantissa * inverse;
  for (int step = 0; step < 2; ++step) quotient = fma(fma(minus_divisor, quotient, a.mantissa), inverse, quotient);
  const Int regular = scaled(quotient, fma(minus_divisor, quotient, a.mantissa), a.exponent - b.exponent);
  return select(a.is_regular & b.is_regular, regular, (a.mantissa * estimate).as<Int>()) |
         ((x.as<Int>() ^ y.as<Int>()) & 0x80000000);
}

// One step back, if rounding to nearest went away from zero.
Int half_towards_zero(Float x) {
  const Float nearest = resize(Op::f2f, 16, x);
  const Bool grew = unary(Op::fabs, x) < unary(Op::fabs, resize(Op::f2f, 32, nearest));
  const Int bits = resize(Op::u2u, 32, nearest.as<Int>());
  return resize(Op::u2u, 16, select(grew, bits - 1, bits));
}

}  // namespace

bool lower_arithmetic(Shader& shader, Impl& impl) {
  const AluOptions nothing_missing;
  return replace_each(shader, impl, [&](Builder& b, Instr& instr) -> Value {
    b.exact = true;
    Expander e(b, nothing_missing);
    const auto number = [&](size_t index) { return Float{{&e, instr.operand(index)}}; };
    if (instr.op == Op::fdiv && instr.exact && instr.bits == 32) return rounded_quotient(number(0), number(1)).value;
    return instr.op == Op::f2f_rtz ? half_towards_zero(number(0)).value : expand_for_gpu(b, instr);
  });
}

}  // namespace scoria::intel
