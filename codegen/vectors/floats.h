// Floating-point operations on eight lanes, as GPUs define them.
#pragma once

#include "codegen/vectors/words.h"

SCORIA_BEGIN_AVX2
namespace scoria::codegen::vectors {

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

// These saturate, and a NaN gives 0.
inline Ints to_signed(Floats x) { return ((Ints)_mm256_cvttps_epi32(x) ^ (x >= 0x1p31F)) & ~is_nan(x); }
inline Words to_unsigned(Floats x) {
  x = _mm256_max_ps(x, Floats{});
  const Words large = (Words)_mm256_cvttps_epi32(x - 0x1p31F) | sign_bit;
  return choose(x >= 0x1p31F, large, (Words)_mm256_cvttps_epi32(x)) | (Words)(x >= 0x1p32F);
}
inline Words to_range(Floats x, float low, float high) { return (Words)(to_signed(clamp(x, low, high)) & ~is_nan(x)); }
inline Floats from_unsigned(Words x) {
  return fma(to_floats((Ints)(x >> 16)), splat_float(65536), to_floats((Ints)(x & 0xffff)));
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

// These are within 1 ULP, which is as close as a GPU's. They call no libm, so that every host gives the same bits.
Floats reciprocal_root(Floats x);
Floats exp2(Floats x);
Floats log2(Floats x);
Floats sine(Floats turns);
Floats cosine(Floats turns);
// Far from zero, it is the absolute error that stays small.
Floats sine_of_radians(Floats x);
Floats cosine_of_radians(Floats x);

}  // namespace scoria::codegen::vectors
SCORIA_END_AVX2
