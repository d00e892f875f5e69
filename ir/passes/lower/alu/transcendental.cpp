// Expansions of the inexact operations: a range reduction, then a polynomial by Horner's rule.
//
// The coefficients are minimax fits, found by Lawson's reweighted least squares on 600 Chebyshev nodes. They were
// rounded to floats one at a time from the lowest, with the others fitted again after each.
#include <limits>
#include <span>

#include "ir/passes/lower/alu/terms.h"

namespace scoria::ir::alu {
namespace {

// 2^f on [0, 1], exact at both ends. Relative error 9e-8.
constexpr double exp2_fit[] = {1, 0x1.62e4c8p-1, 0x1.ebd8c0p-3, 0x1.c942c0p-5, 0x1.26a51ep-7, 0x1.ec8ef0p-10};
// log2(1 + f) / f, for 1 + f from sqrt(1/2) to sqrt(2). Relative error 2e-7.
constexpr double log2_fit[] = {0x1.715474p+0, -0x1.71550cp-1, 0x1.ec77c6p-2, -0x1.70eab8p-2,
                               0x1.25f84ap-2, -0x1.fd0e76p-3, 0x1.df3b88p-3, -0x1.2c2bd2p-3};
// sin(r) / r and cos(r) as polynomials in r^2, for r up to pi/2. Absolute error 6e-8. The sine is fitted that much
// low at pi/2, so that no rounding takes it above 1.
constexpr double sin_fit[] = {1, -0x1.55554cp-3, 0x1.110ed4p-7, -0x1.9f719cp-13, 0x1.5dc61ap-19};
constexpr double cos_fit[] = {1, -0x1.ffffd2p-2, 0x1.554facp-5, -0x1.6b3862p-10, 0x1.851180p-16};

constexpr unsigned fraction_bits = 23;
// Adding this rounds a small float to an integer, and leaves that integer in the sum's low bits.
constexpr double round_bias = 0x1.8p23;

Float polynomial(Float x, std::span<const double> coefficients) {
  Float sum = literal_like(x, coefficients.back());
  for (size_t i = coefficients.size() - 1; i-- > 0;) sum = fma(x, sum, coefficients[i]);
  return sum;
}

// A NaN passes through, since it is each comparison's second operand.
Float clamp(Float x, double low, double high) {
  return binary(Op::fmin, literal_like(x, high), binary(Op::fmax, literal_like(x, low), x));
}

// The ends of the range give the exponent fields of 0 and infinity. Results below the normal range are 0.
Float exp2(Float x) {
  x = clamp(x, -127, 128);
  const Float whole = unary(Op::ffloor, x);
  const Int scale = (whole + (round_bias + 127)).as<Int>() << fraction_bits;
  return polynomial(x - whole, exp2_fit) * scale.as<Float>();
}

// x = 2^exponent * (1 + f). A denormal counts as 0.
Float log2(Float x) {
  using Limits = std::numeric_limits<float>;
  constexpr uint32_t sqrt_half = 0x3f3504f3;
  const Int above = x.as<Int>() - sqrt_half;
  const auto exponent = shift(Op::ishr, above, fraction_bits).apply<Float>(Op::i2f, 32);
  const Float f = ((above & bit_mask(fraction_bits)) + sqrt_half).as<Float>() - 1;
  const Float finite = fma(f, polynomial(f, log2_fit), exponent);
  // The difference wins only if x is infinite or a NaN.
  const Float positive = binary(Op::fmax, finite, x - Limits::max());
  const Float otherwise = select(x < 0.0, literal_like(x, Limits::quiet_NaN()), literal_like(x, -Limits::infinity()));
  return select(x < Limits::min(), otherwise, positive);
}

// x = k * pi + r, and an odd k flips the sign. The sine and the cosine of one value share all but their polynomials.
Float sine_or_cosine(Op op, Float x) {
  constexpr double inverse_pi = 0x1.45f306p-2;
  constexpr double pi_high = 0x1.921fb4p+1;
  constexpr double pi_low = 0x1.4442d2p-23;
  const Float biased_k = fma(x, inverse_pi, round_bias);
  const Float k = biased_k - round_bias;
  // Past about 10^7, k is too coarse. The clamp then still keeps the result within [-1, 1].
  const Float r = clamp(fma(k, -pi_low, fma(k, -pi_high, x)), -2, 2);
  const Float unflipped = op == Op::fsin ? r * polynomial(r * r, sin_fit) : polynomial(r * r, cos_fit);
  return (unflipped.as<Int>() ^ biased_k.as<Int>() << 31).as<Float>();
}

}  // namespace

Value expand_transcendental(Expander& e, const Operation& operation) {
  const Float x = {{&e, operation.a}};
  switch (operation.op) {
    case Op::frsq: return (literal_like(x, 1) / unary(Op::fsqrt, x)).value;
    case Op::fexp2: return exp2(x).value;
    case Op::flog2: return log2(x).value;
    default: return sine_or_cosine(operation.op, x).value;
  }
}

}  // namespace scoria::ir::alu
