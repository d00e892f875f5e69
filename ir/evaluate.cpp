#include "ir/evaluate.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "support/bits.h"
#include "support/error.h"

namespace scoria::ir {
namespace {

__extension__ using Int128 = __int128;
__extension__ using Uint128 = unsigned __int128;

[[noreturn]] void not_evaluable(Op op) { fail(ErrorKind::internal, "{} has no exact value", info(op).name); }

uint64_t evaluate_division(Op op, unsigned bits, uint64_t a, uint64_t b) {
  if (b == 0) b = 1;
  const Int128 dividend = sign_extend(a, bits);
  const Int128 divisor = sign_extend(b, bits);
  const Int128 remainder = dividend % divisor;
  switch (op) {
    case Op::udiv: return a / b;
    case Op::umod: return a % b;
    case Op::idiv: return dividend / divisor;
    case Op::irem: return remainder;
    default: return remainder != 0 && (remainder < 0) != (divisor < 0) ? remainder + divisor : remainder;
  }
}

uint64_t reverse_bits(uint64_t a, unsigned bits) {
  uint64_t reversed = 0;
  for (unsigned i = 0; i < bits; ++i) reversed = reversed << 1 | (a >> i & 1);
  return reversed;
}

uint64_t evaluate_integer(Op op, unsigned bits, uint64_t a, uint64_t b) {
  const int64_t signed_a = sign_extend(a, bits);
  const int64_t signed_b = sign_extend(b, bits);
  switch (op) {
    case Op::iadd: return a + b;
    case Op::isub: return a - b;
    case Op::imul: return a * b;
    case Op::umul_high: return Uint128{a} * b >> bits;
    case Op::imul_high: return Int128{signed_a} * signed_b >> bits;
    case Op::ineg: return -a;
    case Op::iabs: return signed_a < 0 ? -a : a;
    case Op::udiv:
    case Op::idiv:
    case Op::umod:
    case Op::irem:
    case Op::imod: return evaluate_division(op, bits, a, b);
    case Op::imin: return std::min(signed_a, signed_b);
    case Op::imax: return std::max(signed_a, signed_b);
    case Op::umin: return std::min(a, b);
    case Op::umax: return std::max(a, b);
    case Op::iand: return a & b;
    case Op::ior: return a | b;
    case Op::ixor: return a ^ b;
    case Op::inot: return ~a;
    case Op::ishl: return a << b % bits;
    case Op::ishr: return signed_a >> b % bits;
    case Op::ushr: return a >> b % bits;
    case Op::bit_reverse: return reverse_bits(a, bits);
    case Op::bit_count: return std::popcount(a);
    case Op::find_lsb: return a ? std::countr_zero(a) : -1;
    case Op::ufind_msb: return 63 - std::countl_zero(a);
    case Op::ieq: return a == b;
    case Op::ine: return a != b;
    case Op::ilt: return signed_a < signed_b;
    case Op::ige: return signed_a >= signed_b;
    case Op::ult: return a < b;
    case Op::uge: return a >= b;
    case Op::u2u:
    case Op::unpack_low: return a;
    case Op::i2i: return signed_a;
    case Op::unpack_high: return a >> 32;
    case Op::pack_64: return a | b << 32;
    default: not_evaluable(op);
  }
}

// One half or one byte of the result, from the same part of each operand.
uint64_t evaluate_part(Op op, uint64_t a, uint64_t b, uint64_t whole_a) {
  switch (op) {
    case Op::iadd_16x2: return a + b;
    case Op::isub_16x2: return a - b;
    case Op::imul_16x2: return a * b;
    case Op::umul_high_16x2: return a * b >> 16;
    case Op::imul_round_16x2: return (sign_extend(a, 16) * sign_extend(b, 16) + 0x4000) >> 15;
    case Op::umin_16x2: return std::min(a, b);
    case Op::usub_sat_8x4: return a - std::min(a, b);
    case Op::permute_8x4: return b & 0x80 ? 0 : whole_a >> b % 4 * 8;
    default: not_evaluable(op);
  }
}

uint64_t evaluate_packed(Op op, uint64_t a, uint64_t b) {
  if (op == Op::merge_16x2) return (a & 0xffff) | (b & 0xffff0000);
  if (op == Op::idot_16x2)
    return sign_extend(a & 0xffff, 16) * sign_extend(b & 0xffff, 16) +
           sign_extend(a >> 16, 16) * sign_extend(b >> 16, 16);
  const unsigned bits = info(op).name.ends_with("8x4") ? 8 : 16;
  const uint64_t mask = bit_mask(bits);
  uint64_t result = 0;
  for (unsigned at = 0; at < 32; at += bits)
    result |= (evaluate_part(op, a >> at & mask, b >> at & mask, a) & mask) << at;
  return result;
}

template <typename Float>
Float evaluate_float(Op op, Float a, Float b, Float c) {
  switch (op) {
    case Op::fadd: return a + b;
    case Op::fsub: return a - b;
    case Op::fmul: return a * b;
    case Op::fdiv: return a / b;
    case Op::ffma: return std::fma(a, b, c);
    case Op::fmin: return a < b ? a : b;
    case Op::fmax: return a > b ? a : b;
    case Op::fsqrt: return std::sqrt(a);
    case Op::ffloor: return std::floor(a);
    case Op::fceil: return std::ceil(a);
    case Op::ftrunc: return std::trunc(a);
    case Op::fround_even: return std::nearbyint(a);
    default: not_evaluable(op);
  }
}

bool compare_floats(Op op, double a, double b) {
  switch (op) {
    case Op::flt: return a < b;
    case Op::fge: return a >= b;
    case Op::feq: return a == b;
    default: return a != b;
  }
}

constexpr uint64_t half_infinity = 0x7c00;

enum class Rounding : uint8_t { nearest_even, towards_zero };

uint64_t encode_half(double number, Rounding rounding) {
  const uint64_t sign = std::signbit(number) ? 0x8000 : 0;
  if (std::isnan(number)) return sign | half_infinity | 0x200;
  if (std::isinf(number)) return sign | half_infinity;
  const int exponent = std::clamp(std::ilogb(number), -14, 16);
  const double steps = std::min(std::ldexp(std::fabs(number), 10 - exponent), 2048.0);
  const bool nearest = rounding == Rounding::nearest_even;
  // The leading bit of a normal number carries into the exponent field.
  const uint64_t magnitude = ((exponent + 14) << 10) + static_cast<uint64_t>(nearest ? std::nearbyint(steps) : steps);
  return sign | std::min(magnitude, nearest ? half_infinity : half_infinity - 1);
}

double decode_half(uint64_t encoded) {
  const int exponent = static_cast<int>(encoded >> 10 & 31);
  const auto fraction = static_cast<double>(encoded & 1023);
  double magnitude = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 1024, exponent - 25);
  if (exponent == 31) magnitude = fraction == 0 ? HUGE_VAL : std::numeric_limits<double>::quiet_NaN();
  return encoded & 0x8000 ? -magnitude : magnitude;
}

// Saturates, as GPUs do.
uint64_t float_to_integer(Op op, unsigned bits, double number) {
  if (std::isnan(number)) return 0;
  const unsigned magnitude_bits = op == Op::f2i ? bits - 1 : bits;
  const double limit = std::ldexp(1.0, static_cast<int>(magnitude_bits));
  if (number >= limit) return bit_mask(magnitude_bits);
  if (op == Op::f2u) return static_cast<uint64_t>(std::max(number, 0.0));
  return static_cast<int64_t>(std::max(number, -limit));
}

// An integer that a float cannot hold exactly overflows 16 bits anyway, so nothing rounds twice.
template <typename Integer>
uint64_t integer_to_float(unsigned bits, Integer number) {
  return encode_float(bits, bits == 64 ? static_cast<double>(number) : static_cast<float>(number));
}

uint64_t evaluate_floating(Op op, unsigned bits, uint64_t a, uint64_t b, uint64_t c) {
  const uint64_t sign = uint64_t{1} << (bits - 1);
  if (op == Op::fneg) return a ^ sign;
  if (op == Op::fabs) return a & ~sign;
  const auto as = [&]<typename Float>(Float) {
    const auto decode = [&](uint64_t encoded) { return static_cast<Float>(decode_float(bits, encoded)); };
    return encode_float(bits, evaluate_float(op, decode(a), decode(b), decode(c)));
  };
  return bits == 64 ? as(double{}) : as(float{});
}

uint64_t evaluate_unmasked(Op op, unsigned bits, unsigned source_bits, uint64_t a, uint64_t b, uint64_t c) {
  switch (info(op).signature) {
    case Signature::select: return a ? b : c;
    case Signature::packed: return evaluate_packed(op, a, b);
    case Signature::floating: return evaluate_floating(op, bits, a, b, c);
    case Signature::float_compare:
      return compare_floats(op, decode_float(source_bits, a), decode_float(source_bits, b));
    case Signature::float_to_integer: return float_to_integer(op, bits, decode_float(source_bits, a));
    case Signature::integer_to_float:
      return op == Op::i2f ? integer_to_float(bits, sign_extend(a, source_bits)) : integer_to_float(bits, a);
    case Signature::float_to_float:
      return op == Op::f2f ? encode_float(bits, decode_float(source_bits, a))
                           : encode_half(decode_float(source_bits, a), Rounding::towards_zero);
    default: return evaluate_integer(op, source_bits, a, b);
  }
}

}  // namespace

uint64_t encode_float(unsigned bits, double number) {
  if (bits == 16) return encode_half(number, Rounding::nearest_even);
  return bits == 32 ? std::bit_cast<uint32_t>(static_cast<float>(number)) : std::bit_cast<uint64_t>(number);
}

double decode_float(unsigned bits, uint64_t encoded) {
  if (bits == 16) return decode_half(encoded);
  return bits == 32 ? std::bit_cast<float>(static_cast<uint32_t>(encoded)) : std::bit_cast<double>(encoded);
}

uint64_t evaluate(Op op, unsigned bits, unsigned source_bits, uint64_t a, uint64_t b, uint64_t c) {
  return evaluate_unmasked(op, bits, source_bits, a, b, c) & bit_mask(bits);
}

Op arithmetic_of(AtomicOp op) {
  constexpr Op arithmetic[] = {Op::iadd, Op::imin, Op::umin, Op::imax, Op::umax, Op::iand, Op::ior, Op::ixor};
  return arithmetic[static_cast<size_t>(op)];
}

uint64_t evaluate_atomic(AtomicOp op, unsigned bits, uint64_t old, uint64_t value, uint64_t comparand) {
  if (op == AtomicOp::exchange) return value;
  if (op == AtomicOp::compare_exchange) return old == comparand ? value : old;
  return evaluate(arithmetic_of(op), bits, bits, old, value);
}

uint64_t reduction_identity(Op op, unsigned bits) {
  switch (op) {
    case Op::imul: return 1;
    case Op::iand:
    case Op::umin: return bit_mask(bits);
    case Op::imin: return bit_mask(bits - 1);
    case Op::imax: return uint64_t{1} << (bits - 1);
    case Op::fmul: return encode_float(bits, 1);
    case Op::fmin: return encode_float(bits, HUGE_VAL);
    case Op::fmax: return encode_float(bits, -HUGE_VAL);
    default: return 0;
  }
}

}  // namespace scoria::ir
