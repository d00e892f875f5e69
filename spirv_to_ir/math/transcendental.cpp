#include "spirv_to_ir/math/transcendental.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <limits>
#include <ranges>

#include "spirv_to_ir/math/float_bits.h"

namespace scoria::spirv {
namespace {

using std::numbers::pi;

// x * (1 + c[0] x^2 + c[1] x^4 + ...)
Real odd_series(Real x, std::span<const double> coefficients) {
  const Real square = x * x;
  ir::Value sum = x.like(coefficients.back());
  for (size_t i = coefficients.size() - 1; i-- > 0;) sum = square * sum + coefficients[i];
  return x * (square * sum + 1.0);
}

// For 0 <= x <= 1, within 2e-8 (Abramowitz and Stegun, 4.4.49).
Real atan_to_one(Real x) {
  constexpr double coefficients[] = {-0.3333314528, 0.1999355085, -0.1420889944, 0.1065626393,
                                     -0.0752896400, 0.0429096138, -0.0161657367, 0.0028662257};
  return odd_series(x, coefficients);
}

// The angle of a point in the first quadrant, and 0 at the origin.
Real quadrant_angle(Real y, Real x) {
  const Real larger = max(x, y);
  const Real angle = atan_to_one(select(0.0 < larger, min(x, y) / larger, 0.0));
  return select(x < y, pi / 2 - angle, angle);
}

Real other_side(Real x) { return sqrt((1.0 - x) * (1.0 + x)); }

// The formulas for the odd hyperbolic functions cancel near 0, where two terms of their Taylor series are enough.
Real unless_small(Real x, const std::array<double, 2>& series, Real formula) {
  return select(abs(x) < 0.0625, odd_series(x, series), formula);
}

template <typename Number, typename Multiply>
Number by_squaring(Number x, uint32_t exponent, Multiply multiply) {
  Number power = x;
  for (int bit = static_cast<int>(std::bit_width(exponent)) - 2; bit >= 0; --bit) {
    power = multiply(power, power);
    if (exponent >> bit & 1) power = multiply(power, x);
  }
  return power;
}

// The least float whose power is not a denormal. The host's own roots may differ between machines.
float least_base(uint32_t exponent) {
  const auto underflows = [&](uint32_t bits) {
    return by_squaring<double>(std::bit_cast<float>(bits), exponent, std::multiplies()) <
           std::numeric_limits<float>::min();
  };
  return std::bit_cast<float>(
      *std::ranges::partition_point(std::views::iota(0U, std::bit_cast<uint32_t>(1.0F)), underflows));
}

// Each unit of the exponent loses half a unit in the last place, which is less than log2 would. Like exp2, a high
// power gives 0 for a denormal: some processors are slow to multiply those.
Real whole_power(Real x, uint32_t exponent) {
  const ir::Value base = exponent > 2 ? select(abs(x) < least_base(exponent), 0.0, x) : x;
  return x.like(by_squaring(base, exponent, [&](ir::Value a, ir::Value b) -> ir::Value { return x.like(a) * b; }));
}

}  // namespace

Real pow(Real x, Real y) {
  constexpr float most_by_squaring = 256;
  if (y.value->is_constant()) {
    const auto exponent = std::bit_cast<float>(static_cast<uint32_t>(y.value->literal()));
    if (exponent >= 1 && exponent <= most_by_squaring && exponent == std::floor(exponent))
      return whole_power(x, exponent);
  }
  return exp2(y * log2(x));
}

Real atan(Real x) { return with_sign_of(quadrant_angle(abs(x), x.like(1.0)), x); }

Real atan2(Real y, Real x) {
  const Real angle = quadrant_angle(abs(y), abs(x));
  return with_sign_of(select(has_sign_bit(x), pi - angle, angle), y);
}

Real asin(Real x) { return with_sign_of(quadrant_angle(abs(x), other_side(x)), x); }

Real acos(Real x) {
  const Real angle = quadrant_angle(other_side(x), abs(x));
  return select(x < 0.0, pi - angle, angle);
}

Real sinh(Real x) { return unless_small(x, {1.0 / 6, 1.0 / 120}, (exp(x) - exp(-x)) * 0.5); }

Real cosh(Real x) { return (exp(x) + exp(-x)) * 0.5; }

Real tanh(Real x) {
  const Real decay = exp2(abs(x) * (-2 * std::numbers::log2e));
  return unless_small(x, {-1.0 / 3, 2.0 / 15}, with_sign_of((1.0 - decay) / (1.0 + decay), x));
}

Real asinh(Real x) { return unless_small(x, {-1.0 / 6, 3.0 / 40}, with_sign_of(log(abs(x) + sqrt(x * x + 1.0)), x)); }

Real acosh(Real x) { return log(x + sqrt((x - 1.0) * (x + 1.0))); }

Real atanh(Real x) { return unless_small(x, {1.0 / 3, 1.0 / 5}, log((1.0 + x) / (1.0 - x)) * 0.5); }

}  // namespace scoria::spirv
