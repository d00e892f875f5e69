// The unit of coverage and of the depth and stencil tests: two quads side by side, in the lanes of one vector.
#pragma once

#include "engine/raster/simd.h"
#include "fixed_function/stages/abi.h"

SCORIA_BEGIN_AVX2
namespace scoria::engine {

inline constexpr int32_t block_width = 4;
inline constexpr int32_t block_height = 2;

inline Int8 lane_columns() { return Int8{0, 1, 0, 1, 2, 3, 2, 3}; }
inline Int8 lane_rows() { return Int8{0, 0, 1, 1, 0, 0, 1, 1}; }

// In sixteenths of a pixel.
inline std::array<int, 2> sample_place(uint32_t samples, uint32_t sample) {
  return samples == 1 ? std::array{8, 8} : fixed_function::four_samples[sample];
}

// A primitive's depth at one sample of each pixel.
class DepthPlane {
 public:
  DepthPlane() = default;
  DepthPlane(const fixed_function::Primitive& primitive, std::array<int, 2> place)
      : at_origin_(primitive.at_origin[3]),
        per_x_(primitive.per_x[3]),
        per_y_(primitive.per_y[3]),
        x_(place[0] / 16.0F - primitive.origin_x),
        y_(place[1] / 16.0F - primitive.origin_y) {}

  Float8 at(Int8 x, Int8 y) const {
    return fma(to_float(y) + y_, splat(per_y_), fma(to_float(x) + x_, splat(per_x_), splat(at_origin_)));
  }

 private:
  float at_origin_ = 0;
  float per_x_ = 0;
  float per_y_ = 0;
  float x_ = 0;
  float y_ = 0;
};

// Texels of 1, 2 or 4 bytes, zero-extended.
template <size_t Bytes>
Int8 load_block(const std::byte* top, size_t pitch) {
  const std::byte* bottom = top + pitch;
  if constexpr (Bytes == 4) {
    return (Int8)_mm256_permute4x64_epi64(_mm256_setr_m128i(load<__m128i>(top), load<__m128i>(bottom)), 0xd8);
  } else if constexpr (Bytes == 2) {
    return (Int8)_mm256_cvtepu16_epi32(_mm_unpacklo_epi32(_mm_loadu_si64(top), _mm_loadu_si64(bottom)));
  } else {
    const auto rows = _mm_unpacklo_epi16(_mm_cvtsi32_si128(load<int>(top)), _mm_cvtsi32_si128(load<int>(bottom)));
    return (Int8)_mm256_cvtepu8_epi32(rows);
  }
}

template <size_t Bytes>
void store_block(std::byte* top, size_t pitch, Int8 texels) {
  const __m256i rows = _mm256_permute4x64_epi64((__m256i)texels, 0xd8);
  __m256i packed = Bytes == 4 ? rows : _mm256_packus_epi32(rows, rows);
  if constexpr (Bytes == 1) packed = _mm256_packus_epi16(packed, packed);
  const __m128i upper = _mm256_castsi256_si128(packed);
  const __m128i lower = _mm256_extracti128_si256(packed, 1);
  std::memcpy(top, &upper, block_width * Bytes);
  std::memcpy(top + pitch, &lower, block_width * Bytes);
}

}  // namespace scoria::engine
SCORIA_END_AVX2
