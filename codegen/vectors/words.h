// Eight lanes of 32 bits, in which the emulators of GPUs compute.
#pragma once

#include <immintrin.h>

#include <cstdint>

#include "support/avx2.h"

// g++ gives a lambda's conversion to a function pointer the baseline target, and warns of its ABI. None is called.
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wpsabi"
#endif

SCORIA_BEGIN_AVX2
namespace scoria::codegen::vectors {

// A cast between two of these keeps the bits. A comparison gives Ints that are all ones or all zeros.
using Words [[gnu::vector_size(32)]] = uint32_t;
using Ints [[gnu::vector_size(32)]] = int32_t;
using Floats [[gnu::vector_size(32)]] = float;

inline Words load(const void* from) { return (Words)_mm256_loadu_si256(static_cast<const __m256i*>(from)); }
inline void store(void* to, Words value) { _mm256_storeu_si256(static_cast<__m256i*>(to), (__m256i)value); }
inline Words splat(uint32_t x) { return (Words)_mm256_set1_epi32(static_cast<int32_t>(x)); }
inline Words lane_numbers() { return Words{0, 1, 2, 3, 4, 5, 6, 7}; }

// Between the low eight bits of a lane mask and a comparison's form.
inline Ints expand(uint64_t bits) {
  const Words bit{1, 2, 4, 8, 16, 32, 64, 128};
  return (splat(static_cast<uint32_t>(bits)) & bit) == bit;
}
inline uint64_t compress(Ints lanes) { return static_cast<uint32_t>(_mm256_movemask_ps((__m256)lanes)); }

template <typename Vector>
Vector choose(Ints condition, Vector if_set, Vector if_clear) {
  return (Vector)_mm256_blendv_ps((__m256)if_clear, (__m256)if_set, (__m256)condition);
}

// The high halves of the products of the even lanes and of the odd ones, put back in order.
inline Words interleave_high(__m256i even, __m256i odd) {
  return (Words)_mm256_blend_epi32(_mm256_srli_epi64(even, 32), odd, 0xaa);
}
inline __m256i odd_lanes(Words x) { return _mm256_srli_epi64((__m256i)x, 32); }
inline Words unsigned_high(Words a, Words b) {
  return interleave_high(_mm256_mul_epu32((__m256i)a, (__m256i)b), _mm256_mul_epu32(odd_lanes(a), odd_lanes(b)));
}
inline Words signed_high(Words a, Words b) {
  return interleave_high(_mm256_mul_epi32((__m256i)a, (__m256i)b), _mm256_mul_epi32(odd_lanes(a), odd_lanes(b)));
}

inline Words count_bits(Words x) {
  x -= x >> 1 & 0x55555555;
  x = (x & 0x33333333) + (x >> 2 & 0x33333333);
  return ((x + (x >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24;
}

inline Words reverse_bits(Words x) {
  x = (x >> 1 & 0x55555555) | (x & 0x55555555) << 1;
  x = (x >> 2 & 0x33333333) | (x & 0x33333333) << 2;
  x = (x >> 4 & 0x0f0f0f0f) | (x & 0x0f0f0f0f) << 4;
  x = (x >> 8 & 0x00ff00ff) | (x & 0x00ff00ff) << 8;
  return x >> 16 | x << 16;
}

}  // namespace scoria::codegen::vectors
SCORIA_END_AVX2
