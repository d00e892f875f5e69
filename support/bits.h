// Integer helpers for values narrower than 64 bits, and for alignment.
#pragma once

#include <cstdint>

namespace scoria {

// The low `bits` bits set, for 0 to 64.
constexpr uint64_t bit_mask(unsigned bits) { return bits >= 64 ? ~uint64_t{0} : (uint64_t{1} << bits) - 1; }

constexpr int64_t sign_extend(uint64_t value, unsigned bits) {
  return static_cast<int64_t>(value << (64 - bits)) >> (64 - bits);
}

template <typename T, typename U>
constexpr T divide_up(T value, U divisor) {
  return (value + divisor - 1) / divisor;
}

template <typename T, typename U>
constexpr T align_up(T value, U alignment) {
  return divide_up(value, alignment) * alignment;
}

}  // namespace scoria
