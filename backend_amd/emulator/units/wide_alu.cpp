// The vector ALU's instructions on 64-bit values, and the steps of an exact division. They go a lane at a time.
#include <algorithm>
#include <cmath>
#include <limits>

#include "backend_amd/emulator/units/lanes.h"
#include "backend_amd/emulator/units/units.h"

SCORIA_BEGIN_AVX2
namespace scoria::amd::emulator {
namespace {

// Division scales its operands by a power of two where the Newton steps would otherwise overflow or lose bits.
template <typename T>
struct Division;
template <>
struct Division<float> {
  static constexpr float scale = 0x1p64F;
  static constexpr int huge_quotient = 96, tiny_quotient = -126, tiny_numerator = 23, vanishing_quotient = -150;
  static int exponent(float x) { return static_cast<int>(std::bit_cast<uint32_t>(x) >> 23 & 255); }
};
template <>
struct Division<double> {
  static constexpr double scale = 0x1p128;
  static constexpr int huge_quotient = 768, tiny_quotient = -1022, tiny_numerator = 53, vanishing_quotient = -1075;
  static int exponent(double x) { return static_cast<int>(std::bit_cast<uint64_t>(x) >> 52 & 2047); }
};

// `x` is one of the other two. The carry says that the quotient has been scaled.
template <typename T>
Carried<T> division_scale(T x, T denominator, T numerator) {
  using D = Division<T>;
  constexpr T least = std::numeric_limits<T>::min();
  if (numerator == 0 || denominator == 0) return {std::numeric_limits<T>::quiet_NaN(), true};
  if (D::exponent(numerator) - D::exponent(denominator) >= D::huge_quotient)
    return {x == denominator ? x * D::scale : x, true};
  if (std::abs(denominator) < least) return {x * D::scale, false};
  const bool has_tiny_reciprocal = std::abs(denominator) > 1 / least;
  const bool has_tiny_quotient = D::exponent(numerator) - D::exponent(denominator) <= D::tiny_quotient;
  if (has_tiny_reciprocal && has_tiny_quotient) return {x == denominator ? x / D::scale : x, true};
  if (has_tiny_reciprocal) return {x / D::scale, false};
  if (has_tiny_quotient) return {x == numerator ? x * D::scale : x, true};
  return {D::exponent(numerator) <= D::tiny_numerator ? x * D::scale : x, false};
}

// Undoes that scaling before the only rounding, which makes a difference to a denormal.
template <typename T>
void division_fma(Wave& wave, const Step& step) {
  const Reader<T> a(wave, step.src[0]);
  const Reader<T> b(wave, step.src[1]);
  const Reader<T> c(wave, step.src[2]);
  const uint64_t scaled = wave.mask(vcc.code);
  for (uint64_t rest = wave.active(); rest != 0; rest &= rest - 1) {
    const unsigned lane = std::countr_zero(rest);
    T result = std::fma(a(lane), b(lane), c(lane));
    if ((scaled >> lane & 1) != 0) {
      const T factor = std::abs(c(lane)) >= 2 ? Division<T>::scale : 1 / Division<T>::scale;
      result *= factor;
      if (std::abs(result) <= std::numeric_limits<T>::min()) {
        result = static_cast<T>((static_cast<__float128>(a(lane)) * b(lane) + c(lane)) * factor);
      }
    }
    write_lane(wave, step.dst, lane, result);
  }
}

template <typename T>
T division_fixup(T quotient, T denominator, T numerator) {
  using D = Division<T>;
  const auto is_ordinary = [](T x) { return x != 0 && std::isfinite(x); };
  if (!is_ordinary(numerator) || !is_ordinary(denominator)) return numerator / denominator;
  T size = std::isfinite(quotient) ? std::abs(quotient) : std::numeric_limits<T>::infinity();
  if (D::exponent(numerator) - D::exponent(denominator) < D::vanishing_quotient) size = 0;
  return std::signbit(numerator) != std::signbit(denominator) ? -size : size;
}

double min(double a, double b) { return std::isnan(b) || a < b || (a == b && std::signbit(a)) ? a : b; }
double max(double a, double b) { return std::isnan(b) || a > b || (a == b && !std::signbit(a)) ? a : b; }

template <typename T>
T to_integer(double x) {
  return std::isnan(x)
             ? 0
             : static_cast<T>(std::clamp<double>(x, std::numeric_limits<T>::min(), std::numeric_limits<T>::max()));
}

std::pair<double, int32_t> split(double x) {
  int exponent = 0;
  const double mantissa = std::isfinite(x) ? std::frexp(x, &exponent) : x;
  return {mantissa, exponent};
}

Carried<uint64_t> unsigned_mad(uint32_t a, uint32_t b, uint64_t c) {
  const uint64_t sum = uint64_t{a} * b + c;
  return {sum, sum < c};
}

// The carry is bit 64 of the exact result.
Carried<int64_t> signed_mad(int32_t a, int32_t b, int64_t c) {
  int64_t sum = 0;
  const bool overflows = __builtin_add_overflow(int64_t{a} * b, c, &sum);
  return {sum, (sum < 0) != overflows};
}

}  // namespace

// clang-format off
Handler wide_handler(Opcode opcode) {
  using enum Opcode;
  using D = double;
  switch (opcode) {
    case v_lshlrev_b64: return lanewise([](uint32_t a, uint64_t b) { return b << a % 64; });
    case v_lshrrev_b64: return lanewise([](uint32_t a, uint64_t b) { return b >> a % 64; });
    case v_ashrrev_i64: return lanewise([](uint32_t a, int64_t b) { return b >> a % 64; });
    case v_mad_u64_u32: return lanewise([](uint32_t a, uint32_t b, uint64_t c) { return unsigned_mad(a, b, c); });
    case v_mad_i64_i32: return lanewise([](int32_t a, int32_t b, int64_t c) { return signed_mad(a, b, c); });

    case v_add_f64: return lanewise([](D a, D b) { return a + b; });
    case v_mul_f64: return lanewise([](D a, D b) { return a * b; });
    case v_fma_f64: return lanewise([](D a, D b, D c) { return std::fma(a, b, c); });
    case v_min_f64: return lanewise([](D a, D b) { return min(a, b); });
    case v_max_f64: return lanewise([](D a, D b) { return max(a, b); });
    case v_floor_f64: return lanewise([](D a) { return std::floor(a); });
    case v_ceil_f64: return lanewise([](D a) { return std::ceil(a); });
    case v_trunc_f64: return lanewise([](D a) { return std::trunc(a); });
    case v_rndne_f64: return lanewise([](D a) { return std::nearbyint(a); });
    case v_fract_f64: return lanewise([](D a) { return std::min(a - std::floor(a), 1 - 0x1p-53); });
    case v_ldexp_f64: return lanewise([](D a, int32_t b) { return std::ldexp(a, b); });
    case v_frexp_mant_f64: return lanewise([](D a) { return split(a).first; });
    case v_frexp_exp_i32_f64: return lanewise([](D a) { return split(a).second; });
    case v_rcp_f64: return lanewise([](D a) { return 1 / a; });
    case v_sqrt_f64: return lanewise([](D a) { return std::sqrt(a); });
    case v_rsq_f64: return lanewise([](D a) { return 1 / std::sqrt(a); });

    case v_cvt_f64_i32: return lanewise([](int32_t a) { return static_cast<D>(a); });
    case v_cvt_f64_u32: return lanewise([](uint32_t a) { return static_cast<D>(a); });
    case v_cvt_f64_f32: return lanewise([](float a) { return static_cast<D>(a); });
    case v_cvt_f32_f64: return lanewise([](D a) { return static_cast<float>(a); });
    case v_cvt_i32_f64: return lanewise([](D a) { return to_integer<int32_t>(a); });
    case v_cvt_u32_f64: return lanewise([](D a) { return to_integer<uint32_t>(a); });

    case v_div_scale_f32: return lanewise([](float a, float b, float c) { return division_scale(a, b, c); });
    case v_div_scale_f64: return lanewise([](D a, D b, D c) { return division_scale(a, b, c); });
    case v_div_fmas_f32: return division_fma<float>;
    case v_div_fmas_f64: return division_fma<double>;
    case v_div_fixup_f32: return lanewise([](float a, float b, float c) { return division_fixup(a, b, c); });
    case v_div_fixup_f64: return lanewise([](D a, D b, D c) { return division_fixup(a, b, c); });
    default: return nullptr;
  }
}
// clang-format on

}  // namespace scoria::amd::emulator
SCORIA_END_AVX2
