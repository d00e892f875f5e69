// Terms that hold two 16-bit numbers or four bytes in each lane, for filtering and blending 8-bit channels.
#pragma once

#include <bit>

#include "fixed_function/terms.h"

namespace scoria::ir::alu {

// Each operation acts on the two halves apart, and wraps.
struct Pair : Term {
  Int word() const { return as<Int>(); }
};

// A term, or a number for both halves.
struct PairOperand : IntOperand {
  PairOperand(Pair pair) : IntOperand(pair.word()) {}
  PairOperand(uint16_t number) : IntOperand(number * uint64_t{0x10001}) {}
};

inline Pair packed(Op op, Pair x, PairOperand y) { return binary(op, x.word(), y).as<Pair>(); }
inline Pair operator+(Pair x, PairOperand y) { return packed(Op::iadd_16x2, x, y); }
inline Pair operator-(Pair x, PairOperand y) { return packed(Op::isub_16x2, x, y); }
inline Pair operator*(Pair x, PairOperand y) { return packed(Op::imul_16x2, x, y); }
inline Pair min(Pair x, PairOperand y) { return packed(Op::umin_16x2, x, y); }
// x * y >> 16, unsigned.
inline Pair multiply_high(Pair x, PairOperand y) { return packed(Op::umul_high_16x2, x, y); }
// x * y / 2^15, signed and rounded.
inline Pair multiply_rounding(Pair x, PairOperand y) { return packed(Op::imul_round_16x2, x, y); }
// Signed.
inline Int dot(Pair x, PairOperand y) { return packed(Op::idot_16x2, x, y).word(); }
// The low half of one word, and the high half of another.
inline Int merge_halves(Int low, Int high) { return binary(Op::merge_16x2, low, high); }

inline Int subtract_bytes_saturating(Int x, IntOperand y) { return binary(Op::usub_sat_8x4, x, y); }

inline constexpr uint8_t zero_byte = 0x80;
// Which byte of x each byte of the result is, from the lowest; or zero_byte.
inline Int permute_bytes(Int x, std::array<uint8_t, 4> sources) {
  return binary(Op::permute_8x4, x, uint64_t{std::bit_cast<uint32_t>(sources)});
}
// Bytes 0 and 2, and bytes 1 and 3.
inline Pair even_bytes(Int x) { return (x & 0x00ff00ff).as<Pair>(); }
inline Pair odd_bytes(Int x) { return permute_bytes(x, {1, zero_byte, 3, zero_byte}).as<Pair>(); }
// The low half of x in both.
inline Pair twice(Int x) { return permute_bytes(x, {0, 1, 0, 1}).as<Pair>(); }

}  // namespace scoria::ir::alu

namespace scoria::fixed_function {

using ir::alu::Pair;

}  // namespace scoria::fixed_function
