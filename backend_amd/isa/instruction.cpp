#include "backend_amd/isa/instruction.h"

#include <algorithm>

#include "support/bits.h"

namespace scoria::amd {
namespace {

constexpr uint16_t zero_code = 128;
constexpr uint16_t minus_one_code = 193;
constexpr uint16_t first_float_code = 240;

// 0.5, 1, 2 and 4, each followed by its negative, and 1 / 2 pi.
using InlineFloats = std::array<uint64_t, 9>;
constexpr InlineFloats inline_f16 = {0x3800, 0xb800, 0x3c00, 0xbc00, 0x4000, 0xc000, 0x4400, 0xc400, 0x3118};
constexpr InlineFloats inline_f32 = {0x3f000000, 0xbf000000, 0x3f800000, 0xbf800000, 0x40000000,
                                     0xc0000000, 0x40800000, 0xc0800000, 0x3e22f983};
constexpr InlineFloats inline_f64 = {0x3fe0000000000000, 0xbfe0000000000000, 0x3ff0000000000000,
                                     0xbff0000000000000, 0x4000000000000000, 0xc000000000000000,
                                     0x4010000000000000, 0xc010000000000000, 0x3fc45f306dc9c882};

unsigned bit_size(Type type) { return type == Type::mask ? 64 : 8 * size_in_bytes(type); }

// A 16-bit integer sees the 32-bit patterns, and a pair of halves sees a half with zero above it.
const InlineFloats& inline_floats(Type type) {
  if (type == Type::f16 || type == Type::f16x2) return inline_f16;
  return bit_size(type) == 64 ? inline_f64 : inline_f32;
}

}  // namespace

std::optional<Operand> constant(uint64_t bits, Type type) {
  const unsigned size = bit_size(type);
  bits &= bit_mask(size);
  const int64_t value = sign_extend(bits, size);
  if (value >= 0 && value <= 64) return Operand{static_cast<uint16_t>(zero_code + value)};
  if (value < 0 && value >= -16) return Operand{static_cast<uint16_t>(minus_one_code - 1 - value)};
  const InlineFloats& floats = inline_floats(type);
  for (size_t i = 0; i < floats.size(); ++i) {
    if (floats[i] == bits) return Operand{static_cast<uint16_t>(first_float_code + i)};
  }
  const Operand result = literal(static_cast<uint32_t>(type == Type::f64 ? bits >> 32 : bits));
  if (constant_value(result, type) != bits) return std::nullopt;
  return result;
}

std::optional<uint64_t> constant_value(Operand operand, Type type) {
  const uint64_t mask = bit_mask(bit_size(type));
  if (operand.is_literal()) {
    if (type == Type::f64) return uint64_t{operand.literal} << 32;
    return (type == Type::i64 ? sign_extend(operand.literal, 32) : operand.literal) & mask;
  }
  if (operand.code >= zero_code && operand.code < minus_one_code) return operand.code - zero_code;
  if (operand.code >= minus_one_code && operand.code < minus_one_code + 16) {
    return static_cast<uint64_t>(minus_one_code - 1 - operand.code) & mask;
  }
  if (operand.code >= first_float_code && operand.code < first_float_code + inline_f32.size()) {
    return inline_floats(type)[operand.code - first_float_code] & mask;
  }
  return std::nullopt;
}

unsigned coordinate_count(ImageDim dim) { return std::array{1, 2, 3, 3, 2, 3, 3, 4}[static_cast<size_t>(dim)]; }
unsigned gradient_count(ImageDim dim) { return std::array{1, 2, 3, 2, 1, 2, 2, 2}[static_cast<size_t>(dim)]; }

Instruction make_dual(const Instruction& x, const Instruction& y) {
  Instruction pair = x;
  pair.dual = y.opcode;
  pair.carry = y.dst;
  std::copy_n(y.src.begin(), 3, pair.src.begin() + 4);
  return pair;
}

std::array<Instruction, 2> split_dual(const Instruction& pair) {
  const auto& src = pair.src;
  return {Instruction{.opcode = pair.opcode, .dst = pair.dst, .src = {src[0], src[1], src[2]}},
          Instruction{.opcode = pair.dual, .dst = pair.carry, .src = {src[4], src[5], src[6]}}};
}

}  // namespace scoria::amd
