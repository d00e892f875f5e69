// Expansions of the integer operations other than division.
#include "ir/passes/lower/alu/terms.h"

namespace scoria::ir::alu {
namespace {

// Schoolbook multiplication of half-width digits, whose partial sums cannot overflow.
Int multiply_high(Int x, Int y) {
  const unsigned half = x.bits() / 2;
  const uint64_t digit = bit_mask(half);
  const Int middle = (x >> half) * (y & digit) + ((x & digit) * (y & digit) >> half);
  const Int other_middle = (x & digit) * (y >> half) + (middle & digit);
  return (x >> half) * (y >> half) + (middle >> half) + (other_middle >> half);
}

// Sums neighbouring fields of 1, 2 and 4 bits, then all four bytes by a multiplication.
Int count_bits(Int x) {
  if (x.bits() == 64) return unary(Op::bit_count, low_half(x)) + unary(Op::bit_count, high_half(x));
  x = x - (x >> 1 & 0x55555555);
  x = (x & 0x33333333) + (x >> 2 & 0x33333333);
  return ((x + (x >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24;
}

// Swaps neighbouring fields of 1, 2, 4, 8 and 16 bits.
Int reverse_bits(Int x) {
  if (x.bits() == 64) return pack(unary(Op::bit_reverse, high_half(x)), unary(Op::bit_reverse, low_half(x)));
  unsigned width = 1;
  for (const uint32_t even_fields : {0x55555555, 0x33333333, 0x0f0f0f0f, 0x00ff00ff}) {
    x = (x >> width & even_fields) | (x & even_fields) << width;
    width *= 2;
  }
  return x >> width | x << width;
}

// Reads the exponent of x as a float. With the bit below the top one cleared, rounding cannot carry into it. If bit 31
// is set, the float's sign makes the exponent look huge.
Int highest_bit(Int x) {
  if (x.bits() == 64) {
    const Int high = high_half(x);
    return select(is_zero(high), unary(Op::ufind_msb, low_half(x)), unary(Op::ufind_msb, high) + 32);
  }
  const Int exponent = ((x & ~(x >> 1)).apply<Int>(Op::i2f, 32) >> 23) - 127;
  return binary(Op::imax, binary(Op::imin, exponent, 31), -1);
}

Int sign_by_comparison(Int x) { return select(is_negative(x), literal_like(x, -1), literal_like(x, 0)); }

Int shift_right_signed(Int x, Int count) {
  const Int sign = sign_by_comparison(x);
  return count.value->is_constant(x.bits() - 1) ? sign : ((x ^ sign) >> count) ^ sign;
}

}  // namespace

Value expand_integer(Expander& e, const Operation& operation) {
  const Int x = {{&e, operation.a}};
  const Int y = {{&e, operation.b}};
  switch (operation.op) {
    case Op::ineg: return (literal_like(x, 0) - x).value;
    case Op::iabs: return ((x ^ sign_mask(x)) - sign_mask(x)).value;
    case Op::ishr: return shift_right_signed(x, y).value;
    case Op::imin: return select(compare(Op::ilt, x, y), x, y).value;
    case Op::imax: return select(compare(Op::ilt, x, y), y, x).value;
    case Op::umin: return select(x < y, x, y).value;
    case Op::umax: return select(x < y, y, x).value;
    case Op::umul_high: return multiply_high(x, y).value;
    case Op::imul_high: return (binary(Op::umul_high, x, y) - (sign_mask(x) & y) - (sign_mask(y) & x)).value;
    case Op::bit_count: return count_bits(x).value;
    case Op::bit_reverse: return reverse_bits(x).value;
    case Op::ufind_msb: return highest_bit(x).value;
    case Op::find_lsb: return (x & unary(Op::ineg, x)).apply<Int>(Op::ufind_msb, 32).value;
    default: return nullptr;
  }
}

}  // namespace scoria::ir::alu
