#include "spirv_to_ir/math/float_bits.h"

#include <cmath>

namespace scoria::spirv {
namespace {

using ir::Op;
using ir::Value;

int fraction_bits(unsigned bits) { return bits == 16 ? 10 : bits == 32 ? 23 : 52; }
int exponent_bias(unsigned bits) { return bits == 16 ? 15 : bits == 32 ? 127 : 1023; }

Value sign_mask(Real x) { return x.b.constant(x.bits(), ~bit_mask(x.bits() - 1)); }

Real power_of_two(ir::Builder& b, unsigned bits, Value exponent) {
  Value biased = resize(b, Op::u2u, bits, b.iadd(exponent, b.u32(exponent_bias(bits))));
  return {b, b.ishl(biased, b.u32(fraction_bits(bits)))};
}

Value clamp_magnitude(ir::Builder& b, Value integer, int limit) {
  return b.imin(b.imax(integer, b.constant(integer->bits, -limit)), b.constant(integer->bits, limit));
}

}  // namespace

Value is_nan(Real x) {
  const Exact exact(x.b);
  return x.b.fne(x.value, x.value);
}

Value is_infinite(Real x) {
  const Exact exact(x.b);
  return x.b.feq(abs(x).value, x.like(HUGE_VAL).value);
}

Value has_sign_bit(Real x) { return x.b.ilt(x.value, x.b.constant(x.bits(), 0)); }

Real with_sign_of(Real magnitude, Real x) { return x.like(x.b.ior(magnitude.value, x.b.iand(x.value, sign_mask(x)))); }

Parts modf(Real x) {
  const Exact exact(x.b);
  const Real whole = x.apply(Op::ftrunc);
  return {with_sign_of(select(is_infinite(x), 0.0, abs(x - whole)), x), whole};
}

Parts frexp(Real x) {
  ir::Builder& b = x.b;
  const Exact exact(b);
  const unsigned bits = x.bits();
  const int fraction = fraction_bits(bits);
  const int bias = exponent_bias(bits);

  Value is_denormal = abs(x) < std::ldexp(1.0, 1 - bias);
  const Real normal = select(is_denormal, x * std::ldexp(1.0, fraction), x);
  Value field = b.iand(resize(b, Op::u2u, 32, b.ushr(normal.value, b.u32(fraction))), b.u32(2 * bias + 1));
  Value exponent = b.isub(field, b.select(is_denormal, b.u32(bias - 1 + fraction), b.u32(bias - 1)));
  Value sign_and_fraction = b.iand(normal.value, b.constant(bits, ~bit_mask(bits - 1) | bit_mask(fraction)));
  Value significand = b.ior(sign_and_fraction, x.like(0.5).value);

  Value is_zero = b.ieq(field, b.u32(0));
  return {select(is_zero, x, significand), b.select(is_zero, b.u32(0), exponent)};
}

// Three powers of two span any two floats. The smallest step goes first, so that only the last one rounds.
Real ldexp(Real x, Value exponent) {
  ir::Builder& b = x.b;
  const Exact exact(b);
  const int reach = exponent_bias(x.bits()) - 1;
  if (exponent->bits < 32) exponent = b.convert(Op::i2i, 32, exponent);
  Value total = resize(b, Op::i2i, 32, clamp_magnitude(b, exponent, 3 * reach));
  Value last = clamp_magnitude(b, total, reach);
  Value last_two = clamp_magnitude(b, total, 2 * reach);
  const Real once = x * power_of_two(b, x.bits(), b.isub(total, last_two));
  const Real twice = once * power_of_two(b, x.bits(), b.isub(last_two, last));
  return twice * power_of_two(b, x.bits(), last);
}

Real quantize_to_half(Real x) {
  const Exact exact(x.b);
  const Real rounded = x.like(x.b.convert(Op::f2f, 32, x.b.convert(Op::f2f, 16, x)));
  return select(abs(x) < 0x1p-14, with_sign_of(x.like(0.0), x), rounded);
}

}  // namespace scoria::spirv
