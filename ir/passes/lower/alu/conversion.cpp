// Expansions of conversions between integers and floats, by those of signed 32-bit integers. Each rounds only once.
#include "ir/passes/lower/alu/terms.h"

namespace scoria::ir::alu {
namespace {

// Both halves convert exactly, and the fma rounds their sum.
Float unsigned_32_to_float(Int x, unsigned bits) {
  if (upper_bound(*x.value) <= INT32_MAX) return x.apply<Float>(Op::i2f, bits);
  if (bits == 64) return (x ^ 0x80000000).apply<Float>(Op::i2f, 64) + 0x1p31;
  return fma((x >> 16).apply<Float>(Op::i2f, 32), 0x1p16, (x & 0xffff).apply<Float>(Op::i2f, 32));
}

// From 2^31 up, x - 2^32 is exact, and has the same low 32 bits.
Int float_to_unsigned_32(Float x) {
  if (x.bits() == 64) x = unary(Op::ftrunc, x);
  return select(x < 0x1p31, x, x - 0x1p32).apply<Int>(Op::f2i, 32);
}

// On the way to a 32-bit float, a number that a double cannot hold first loses its low bits without rounding.
Float integer_64_to_float(Op op, Int x, unsigned bits) {
  const Int high = high_half(x);
  Int low = low_half(x);
  if (bits == 32) {
    constexpr uint32_t exact_limit = 1 << (53 - 32);
    const Bool fits = op == Op::u2f ? high < exact_limit : high + exact_limit < 2 * exact_limit;
    low = select(fits, low, round_to_odd(low, 64 - 53));
  }
  return resize(Op::f2f, bits, fma(high.apply<Float>(op, 64), 0x1p32, low.apply<Float>(Op::u2f, 64)));
}

Int float_to_integer_64(Op op, Float x) {
  const Float whole = unary(Op::ftrunc, resize(Op::f2f, 64, x));
  const Float high = unary(Op::ffloor, whole * 0x1p-32);
  return pack(fma(high, -0x1p32, whole).apply<Int>(Op::f2u, 32), high.apply<Int>(op, 32));
}

}  // namespace

Value expand_conversion(Expander& e, const Operation& operation) {
  const auto [op, bits, source, b, c] = operation;
  if (info(op).signature == Signature::float_to_integer) {
    if (bits == 64) return float_to_integer_64(op, {{&e, source}}).value;
    return op == Op::f2u ? float_to_unsigned_32({{&e, source}}).value : nullptr;
  }
  if (source->bits == 64) return integer_64_to_float(op, {{&e, source}}, bits).value;
  return op == Op::u2f ? unsigned_32_to_float({{&e, source}}, bits).value : nullptr;
}

}  // namespace scoria::ir::alu
