// The transcendentals, in double precision. Exponential, logarithm and sine go by their Taylor series.
#include <array>
#include <cmath>
#include <numbers>

#include "codegen/vectors/floats.h"

SCORIA_BEGIN_AVX2
namespace scoria::codegen::vectors {
namespace {

using Doubles = __m256d;

// From the highest power down.
template <size_t size>
constexpr std::array<double, size> series(auto coefficient) {
  std::array<double, size> result{};
  for (size_t n = 0; n < size; ++n) result[size - 1 - n] = coefficient(n);
  return result;
}

constexpr double power_over_factorial(double x, size_t n) {
  double result = 1;
  for (size_t i = 1; i <= n; ++i) result *= x / static_cast<double>(i);
  return result;
}

constexpr auto exp2_series = series<9>([](size_t n) { return power_over_factorial(std::numbers::ln2, n); });
// These two have only odd powers. The first is of log2((1 + s) / (1 - s)).
constexpr auto log2_series =
    series<6>([](size_t n) { return 2 * std::numbers::log2e / static_cast<double>(2 * n + 1); });
constexpr auto sine_series =
    series<7>([](size_t n) { return (n % 2 == 0 ? 1 : -1) * power_over_factorial(2 * std::numbers::pi, 2 * n + 1); });

template <size_t size>
Doubles evaluate(const std::array<double, size>& coefficients, Doubles x) {
  Doubles sum = _mm256_set1_pd(coefficients[0]);
#pragma GCC unroll 16
  for (size_t i = 1; i < size; ++i) sum = _mm256_fmadd_pd(sum, x, _mm256_set1_pd(coefficients[i]));
  return sum;
}

Floats in_doubles(Floats x, Floats y, auto formula) {
  const Doubles low = formula(_mm256_cvtps_pd(_mm256_castps256_ps128(x)), _mm256_cvtps_pd(_mm256_castps256_ps128(y)));
  const Doubles high =
      formula(_mm256_cvtps_pd(_mm256_extractf128_ps(x, 1)), _mm256_cvtps_pd(_mm256_extractf128_ps(y, 1)));
  return _mm256_set_m128(_mm256_cvtpd_ps(high), _mm256_cvtpd_ps(low));
}

// Of x - y, which is within a quarter turn of zero.
Floats small_sine(Floats x, Floats y) {
  return in_doubles(x, y, [](Doubles a, Doubles b) { return (a - b) * evaluate(sine_series, (a - b) * (a - b)); });
}

Floats shifted_sine(Floats radians, float turns) {
  return in_doubles(radians, splat_float(turns), [](Doubles a, Doubles shift) {
    const Doubles angle = a * (std::numbers::inv_pi / 2) + shift;
    const Doubles halves = _mm256_round_pd(angle + angle, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
    const Doubles sign = 1.0 - 2.0 * (halves - 2.0 * _mm256_floor_pd(halves * 0.5));
    const Doubles rest = angle - halves * 0.5;
    return sign * rest * evaluate(sine_series, rest * rest);
  });
}

Floats power_of_two(Ints exponent) { return (Floats)((Words)(exponent + 127) << 23); }

}  // namespace

Floats reciprocal_root(Floats x) {
  return in_doubles(x, splat_float(1), [](Doubles a, Doubles one) { return one / _mm256_sqrt_pd(a); });
}

Floats exp2(Floats x) {
  const Floats limited = clamp(x, -200, 200);
  const Floats whole = round_even(limited);
  const Floats scaled = in_doubles(limited, whole, [](Doubles a, Doubles b) { return evaluate(exp2_series, a - b); });
  const Ints exponent = (Ints)_mm256_cvtps_epi32(whole);
  return choose(is_nan(x), x + x, scaled * power_of_two(exponent >> 1) * power_of_two(exponent - (exponent >> 1)));
}

Floats log2(Floats x) {
  const Ints is_denormal = x < 0x1p-126F;
  x = choose(is_denormal, x * 0x1p32F, x);
  constexpr uint32_t sqrt_half = 0x3f3504f3;
  const Ints exponent = (Ints)((Words)x - sqrt_half) >> 23;
  const Floats mantissa = (Floats)((Words)x - ((Words)exponent << 23));
  const Floats result = in_doubles(mantissa, to_floats(exponent - (is_denormal & 32)), [](Doubles m, Doubles e) {
    const Doubles s = (m - 1.0) / (m + 1.0);
    return e + s * evaluate(log2_series, s * s);
  });
  const Floats special = choose(x == 0, splat_float(-INFINITY), choose(x < 0, splat_float(NAN), x + x));
  return choose((x > 0) & (x < INFINITY), result, special);
}

Floats sine(Floats turns) {
  const Floats x = turns - round_even(turns);
  const Ints is_far = abs(x) > 0.25F;
  const Floats half = (Floats)((Words)splat_float(0.5F) | ((Words)x & sign_bit));
  return choose(turns == 0, turns, small_sine(choose(is_far, half, x), choose(is_far, x, Floats{})));
}

Floats cosine(Floats turns) { return small_sine(splat_float(0.25F), abs(turns - round_even(turns))); }

Floats sine_of_radians(Floats x) { return choose(x == 0, x, shifted_sine(x, 0)); }
Floats cosine_of_radians(Floats x) { return shifted_sine(x, 0.25F); }

}  // namespace scoria::codegen::vectors
SCORIA_END_AVX2
