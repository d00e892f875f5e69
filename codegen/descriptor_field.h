// A run of bits in a descriptor's words.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
#include <span>

#include "support/bits.h"

namespace scoria::codegen {

// It may run on into the next word.
struct Field {
  unsigned word;
  unsigned shift;
  unsigned bits;

  uint64_t of(std::span<const uint32_t> words) const {
    const uint64_t next = shift + bits > 32 ? words[word + 1] : 0;
    return (next << 32 | words[word]) >> shift & bit_mask(bits);
  }
  // Its bits must be 0 before.
  void put(std::span<uint32_t> words, uint64_t value) const {
    const uint64_t placed = (value & bit_mask(bits)) << shift;
    words[word] |= static_cast<uint32_t>(placed);
    if (shift + bits > 32) words[word + 1] |= placed >> 32;
  }
};

// Both GPUs hold a level of detail in 256ths.
inline constexpr float lod_scale = 256;

inline uint64_t fixed_lod(float lod, float low, float high) {
  return static_cast<int64_t>(std::fmin(std::fmax(lod, low), high) * lod_scale);
}
inline float real_lod(int64_t fixed) { return static_cast<float>(fixed) / lod_scale; }

template <typename Words>
void write_words(std::byte* destination, const Words& words) {
  std::memcpy(destination, words.data(), sizeof words);
}

}  // namespace scoria::codegen
