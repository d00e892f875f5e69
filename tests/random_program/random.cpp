#include "tests/random_program/random.h"

#include <cmath>
#include <cstring>

#include "ir/evaluate.h"
#include "support/bits.h"

namespace scoria::random_program {

// SplitMix64, by Steele, Lea and Flood.
uint64_t Random::next() {
  uint64_t z = state_ += 0x9e3779b97f4a7c15;
  z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
  z = (z ^ z >> 27) * 0x94d049bb133111eb;
  return z ^ z >> 31;
}

uint64_t Random::integer(unsigned bits) {
  const uint64_t sign = uint64_t{1} << (bits - 1);
  const uint64_t power = uint64_t{1} << below(bits);
  const uint64_t edge = one_of<uint64_t>({0, 1, ~uint64_t{0}, sign, sign - 1, bits, bits - 1});
  const uint64_t noise = next();
  return one_of<uint64_t>({edge, edge, below(16), below(300), -uint64_t{below(16)}, power, power + below(3) - 1, noise,
                           noise >> below(64)}) &
         bit_mask(bits);
}

uint64_t Random::float_bits(unsigned bits) {
  const uint64_t infinity = ir::encode_float(bits, HUGE_VAL);
  const uint64_t least_normal = infinity & -infinity;
  const uint64_t sign = percent(35) ? uint64_t{1} << (bits - 1) : 0;
  if (percent(12)) {
    const uint64_t quiet_nan = infinity | least_normal >> 1;
    return sign | one_of<uint64_t>({0, 0, 1, least_normal - 1, least_normal, infinity - 1, infinity, quiet_nan});
  }
  const double fraction = std::ldexp(static_cast<double>(next()), -64);
  const double scale = std::ldexp(1, static_cast<int>(below(bits == 16 ? 16 : 66)));
  return sign | ir::encode_float(bits, one_of<double>({1, below(16) / 2.0, fraction, fraction * 100, fraction * scale,
                                                       fraction / scale, scale}));
}

std::vector<std::byte> Random::bytes(size_t count) {
  // A short pattern of odd length, repeated, is quicker to make and as good.
  constexpr size_t most_words = 67;
  std::vector<uint64_t> words(std::min(most_words, count / 8 + 1));
  for (uint64_t& word : words) {
    const unsigned bits = one_of({16, 32, 32, 32, 64});
    const bool is_float = percent(40);
    for (unsigned shift = 0; shift < 64; shift += bits) word |= (is_float ? float_bits(bits) : integer(bits)) << shift;
  }
  std::vector<std::byte> data(count);
  for (size_t start = 0; start < count; start += 8 * words.size()) {
    std::memcpy(&data[start], words.data(), std::min(count - start, 8 * words.size()));
  }
  return data;
}

}  // namespace scoria::random_program
