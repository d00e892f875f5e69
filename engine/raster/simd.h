// Vectors for the rasterizer's own code.
#pragma once

#include <immintrin.h>

#include <cstdint>
#include <cstring>

#include "support/avx2.h"

SCORIA_BEGIN_AVX2
namespace scoria::engine {

// A comparison gives integers that are all ones or all zeros. A cast between two of one size keeps the bits.
using Int4 [[gnu::vector_size(16)]] = int32_t;
using Int8 [[gnu::vector_size(32)]] = int32_t;
using Float4 [[gnu::vector_size(16)]] = float;
using Float8 [[gnu::vector_size(32)]] = float;
using Double4 [[gnu::vector_size(32)]] = double;

template <typename Vector>
Vector load(const void* from) {
  Vector vector;
  std::memcpy(&vector, from, sizeof vector);
  return vector;
}

template <typename Vector>
void store(void* to, Vector vector) {
  std::memcpy(to, &vector, sizeof vector);
}

inline Int8 splat(int32_t x) { return (Int8)_mm256_set1_epi32(x); }
inline Float8 splat(float x) { return _mm256_set1_ps(x); }
inline Double4 splat(double x) { return _mm256_set1_pd(x); }

// One bit for each lane, from its sign.
inline uint32_t signs(Int4 x) { return _mm_movemask_ps((Float4)x); }
inline uint32_t signs(Int8 x) { return _mm256_movemask_ps((Float8)x); }
// By the sign of each lane of `mask`.
inline Int8 choose(Int8 mask, Int8 if_set, Int8 if_clear) {
  return (Int8)_mm256_blendv_ps((Float8)if_clear, (Float8)if_set, (Float8)mask);
}

// Each index is from 0 to 3.
inline Int8 look_up(const Int4& table, Int8 indices) {
  return (Int8)_mm256_permutevar_ps((Float8)_mm256_broadcastsi128_si256((__m128i)table), (__m256i)indices);
}
inline Int8 times_sign(Int8 x, Int8 sign) { return (Int8)_mm256_sign_epi32((__m256i)x, (__m256i)sign); }

inline Int4 abs(Int4 x) { return (Int4)_mm_abs_epi32((__m128i)x); }
inline Int4 min(Int4 a, Int4 b) { return (Int4)_mm_min_epi32((__m128i)a, (__m128i)b); }
inline Int4 max(Int4 a, Int4 b) { return (Int4)_mm_max_epi32((__m128i)a, (__m128i)b); }
inline Int8 min(Int8 a, Int8 b) { return (Int8)_mm256_min_epi32((__m256i)a, (__m256i)b); }
inline Int8 max(Int8 a, Int8 b) { return (Int8)_mm256_max_epi32((__m256i)a, (__m256i)b); }

// A NaN gives `low`.
inline Float4 clamp(Float4 x, Float4 low, Float4 high) { return _mm_min_ps(_mm_max_ps(x, low), high); }
inline Float8 clamp(Float8 x, Float8 low, Float8 high) { return _mm256_min_ps(_mm256_max_ps(x, low), high); }
inline Double4 clamp(Double4 x, Double4 low, Double4 high) { return _mm256_min_pd(_mm256_max_pd(x, low), high); }

inline Float4 fma(Float4 a, Float4 b, Float4 c) { return _mm_fmadd_ps(a, b, c); }
inline Float8 fma(Float8 a, Float8 b, Float8 c) { return _mm256_fmadd_ps(a, b, c); }
inline Double4 fma(Double4 a, Double4 b, Double4 c) { return _mm256_fmadd_pd(a, b, c); }

inline Int4 nearest(Float4 x) { return (Int4)_mm_cvtps_epi32(x); }
inline Int8 nearest(Float8 x) { return (Int8)_mm256_cvtps_epi32(x); }
inline Int4 floor(Double4 x) { return (Int4)_mm256_cvttpd_epi32(_mm256_floor_pd(x)); }
inline Float4 to_float(Int4 x) { return _mm_cvtepi32_ps((__m128i)x); }
inline Float8 to_float(Int8 x) { return _mm256_cvtepi32_ps((__m256i)x); }
inline Float4 to_float(Double4 x) { return _mm256_cvtpd_ps(x); }
inline Double4 to_double(Int4 x) { return _mm256_cvtepi32_pd((__m128i)x); }
inline Double4 to_double(Float4 x) { return _mm256_cvtps_pd(x); }

}  // namespace scoria::engine
SCORIA_END_AVX2
