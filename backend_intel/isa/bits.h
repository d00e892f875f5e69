// The 128 bits of an instruction's full form, and the 64 of its compacted form.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "support/bits.h"

namespace scoria::intel {

// Bits `high` down to `low`, within one half of the instruction.
struct Field {
  uint8_t high = 0;
  uint8_t low = 0;

  constexpr unsigned width() const { return high - low + 1; }
};

constexpr Field bit(uint8_t index) { return {index, index}; }

struct Bits {
  std::array<uint64_t, 2> halves{};

  uint64_t get(Field field) const { return halves[field.low / 64] >> field.low % 64 & bit_mask(field.width()); }
  // Keeps the low bits of `value`.
  void set(Field field, uint64_t value) {
    const uint64_t mask = bit_mask(field.width()) << field.low % 64;
    uint64_t& half = halves[field.low / 64];
    half = (half & ~mask) | (value << field.low % 64 & mask);
  }
  bool operator==(const Bits&) const = default;
};

// These two are in the same place in both forms.
inline constexpr Field opcode_field{6, 0};
inline constexpr Field compacted_field = bit(29);

// Only ALU instructions and sync have a compacted form, and only if the hardware's tables hold their other fields.
std::optional<uint64_t> compact_bits(const Bits& full, bool is_ternary);
Bits expand_bits(uint64_t compacted, bool is_ternary);

}  // namespace scoria::intel
