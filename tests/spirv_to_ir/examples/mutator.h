// Seeded damage to a module. Most changes keep instructions whole and plausible, so that many modules get past the
// front end.
#pragma once

#include <algorithm>
#include <cstdint>
#include <random>
#include <span>
#include <vector>

namespace scoria::spirv {

class Mutator {
 public:
  using Spirv = std::vector<uint32_t>;

  explicit Mutator(uint32_t seed) : random_(seed) {}

  // It takes any words, if there is at least one.
  Spirv mutate(const Spirv& original) {
    const std::vector<Spirv> unchanged = split(original);
    std::vector<Spirv> parts = unchanged;
    while (parts == unchanged || below(3) == 0) mutate_once(parts);
    Spirv words;
    for (const Spirv& part : parts) words.insert(words.end(), part.begin(), part.end());
    if (below(50) == 0) words.resize(below(words.size()));
    return words;
  }

 private:
  static constexpr uint32_t header_words = 5;
  static constexpr uint32_t opcode_mask = 0xffff;
  static constexpr uint32_t source_extension = 4;

  // The header, and then each instruction but the many that only name GLSL extensions.
  static std::vector<Spirv> split(const Spirv& words) {
    std::vector<Spirv> parts;
    for (std::span rest = words; !rest.empty();) {
      const size_t length = std::clamp<size_t>(parts.empty() ? header_words : rest[0] >> 16, 1, rest.size());
      if (parts.empty() || (rest[0] & opcode_mask) != source_extension)
        parts.emplace_back(rest.data(), rest.data() + length);
      rest = rest.subspan(length);
    }
    return parts;
  }

  size_t below(size_t limit) { return random_() % limit; }

  const Spirv& find_similar(const std::vector<Spirv>& parts, const Spirv& part, uint32_t same_bits) {
    const size_t start = below(parts.size());
    for (size_t i = start;; i = (i + 1) % parts.size()) {
      if (((parts[i][0] ^ part[0]) & same_bits) == 0 && parts[i].size() == part.size()) return parts[i];
    }
  }

  void mutate_once(std::vector<Spirv>& parts) {
    constexpr uint32_t extremes[] = {0, 1, 2, 8, 16, 31, 32, 64, 255, 1024, 65536, INT32_MAX, 1U << 31, UINT32_MAX};
    const size_t place = below(parts.size());
    Spirv& part = parts[place];
    const size_t index = below(part.size());
    switch (below(10)) {
      case 0: part[index] ^= 1U << below(32); break;
      case 1: part.back() = extremes[below(std::size(extremes))]; break;
      case 2: part[index] += below(2) ? 1 : -1; break;
      case 3: part[0] = find_similar(parts, part, ~opcode_mask)[0]; break;
      case 4: part[0] += below(17) - 8; break;  // Neighbouring opcodes tend to take the same operands.
      case 5: parts.erase(parts.begin() + place, parts.begin() + place + (parts.size() > 1)); break;
      case 6: std::swap(part, parts[below(parts.size())]); break;
      case 7: part.back() = find_similar(parts, part, opcode_mask).back(); break;
      default: part[index] = find_similar(parts, part, opcode_mask)[index]; break;
    }
  }

  std::mt19937 random_;
};

}  // namespace scoria::spirv
