// Floating-point operations on eight lanes, as the hardware defines them.
#pragma once

#include "backend_amd/emulator/units/lanes.h"

SCORIA_BEGIN_AVX2
namespace scoria::amd::emulator {

inline constexpr uint32_t sign_bit = 0x80000000;

inline Floats splat_float(float x) { return _mm256_set1_ps(x); }
inline Floats abs(Floats x) { return (Floats)((Words)x & ~sign_bit); }
inline Ints is_nan(Floats x) { return (Ints)_mm256_cmp_ps(x, x, _CMP_UNORD_Q); }
inline Floats fma(Floats a, Floats b, Floats c) { return _mm256_fmadd_ps(a, b, c); }
inline Floats floor(Floats x) { return _mm256_floor_ps(x); }
inline Floats round_even(Floats x) { return _mm256_round_ps(x, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC); }
inline Floats to_floats(Ints x) { return _mm256_cvtepi32_ps((__m256i)x); }
// A NaN gives `low`.
inline Floats clamp(Floats x, float low, float high) {
  return _mm256_min_ps(_mm256_max_ps(x, splat_float(low)), splat_float(high));
}
// What is smaller than `least` becomes a zero of its sign.
inline Floats flush(Floats x, float least = 0x1p-126F) {
  return choose(abs(x) < least, (Floats)((Words)x & sign_bit), x);
}

// The half is in each lane's low 16 bits.
inline Floats from_half(Words x) {
  x &= 0xffff;
  return _mm256_cvtph_ps(_mm_packus_epi32(_mm256_castsi256_si128((__m256i)x), _mm256_extracti128_si256((__m256i)x, 1)));
}
template <int rounding = _MM_FROUND_TO_NEAREST_INT>
Words to_half(Floats x) {
  return (Words)_mm256_cvtepu16_epi32(_mm256_cvtps_ph(x, rounding));
}

// The hardware's are within 1 ULP, and these are closer. They call no libm, so that every host gives the same bits.
// The angles are in turns.
Floats reciprocal_root(Floats x);
Floats exp2(Floats x);
Floats log2(Floats x);
Floats sine(Floats turns);
Floats cosine(Floats turns);

}  // namespace scoria::amd::emulator
SCORIA_END_AVX2
