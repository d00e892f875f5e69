// Expansions of 64-bit integer operations by 32-bit ones, for a target that has no 64-bit arithmetic at all. Each
// result is a pack, which the builder cancels against the unpacks of the next operation.
#include "ir/passes/lower/alu/terms.h"
#include "support/error.h"

namespace scoria::ir::alu {
namespace {

Int one_if(Bool condition) {
  Builder& b = condition.e->builder();
  return condition.apply<Int>(Op::select, 32, b.u32(1), b.u32(0));
}

Int high_word(Op extension, Int low) {
  const bool is_signed = extension == Op::i2i && upper_bound(*low.value) > INT32_MAX;
  return is_signed ? sign_mask(low) : literal_like(low, 0);
}

bool is_zero_extended(Int x) { return high_half(x).value->is_constant(0); }
bool is_sign_extended(Int x) { return high_half(x).value == high_word(Op::i2i, low_half(x)).value; }

Int add(Int x, Int y) {
  const Int low = low_half(x) + low_half(y);
  // Comparing with a constant lets the carry fold when that is 0.
  const Int addend = low_half(x).value->is_constant() ? low_half(x) : low_half(y);
  return pack(low, high_half(x) + high_half(y) + one_if(low < addend));
}

Int subtract(Int x, Int y) {
  return pack(low_half(x) - low_half(y), high_half(x) - high_half(y) - one_if(low_half(x) < low_half(y)));
}

Int multiply(Int x, Int y) {
  const Int a = low_half(x);
  const Int b = low_half(y);
  if (is_sign_extended(x) && is_sign_extended(y)) return pack(a * b, binary(Op::imul_high, a, b));
  return pack(a * b, binary(Op::umul_high, a, b) + a * high_half(y) + high_half(x) * b);
}

// What a shift by `count`, modulo 32, pushes out of a word, as the next word receives it. `back` shifts the other way.
Int shifted_out(Op back, Int word, Int count) {
  if (!count.value->is_constant()) return shift(back, shift(back, word, 1), ~count);
  return count.value->is_constant(0) ? literal_like(word, 0) : shift(back, word, 32 - count.value->literal());
}

Int shift_64(Op op, Int x, Int count) {
  const Bool is_short = is_zero(count & 32);
  if (count.value->is_constant()) count = count & 31;
  const Int low = low_half(x);
  const Int high = high_half(x);
  const Int zero = literal_like(low, 0);
  if (op != Op::ishl) {
    const Int top = shift(op, high, count);
    const Int bottom = low >> count | shifted_out(Op::ishl, high, count);
    return pack(select(is_short, bottom, top), select(is_short, top, op == Op::ishr ? sign_mask(high) : zero));
  }
  const bool scales_index = count.value->is_constant() && !count.value->is_constant(0) && is_sign_extended(x);
  const Int top = scales_index ? shifted_out(Op::ishr, low, count) : high << count | shifted_out(Op::ushr, low, count);
  return pack(select(is_short, low << count, zero), select(is_short, top, low << count));
}

Bool equal(Int x, Int y) {
  return compare(Op::ieq, low_half(x), low_half(y)) & compare(Op::ieq, high_half(x), high_half(y));
}

Bool less(Op op, Int x, Int y) {
  return compare(op, high_half(x), high_half(y)) |
         (compare(Op::ieq, high_half(x), high_half(y)) & (low_half(x) < low_half(y)));
}

// The leading 32 bits round as the whole number does, once their last says whether any further bit is set.
Float unsigned_to_float(Int x) {
  const Int low = low_half(x);
  const Int high = high_half(x);
  const Int top_bit = unary(Op::ufind_msb, high);
  const Int spare = top_bit ^ 31;
  const Int leading = high << spare | low >> 1 >> top_bit | binary(Op::umin, low << spare, 1);
  const Int scaled = leading.apply<Int>(Op::u2f, 32) + ((top_bit + 1) << 23);
  return select(is_zero(high), low.apply<Float>(Op::u2f, 32), scaled.as<Float>());
}

Float signed_to_float(Int x) {
  if (is_sign_extended(x)) return low_half(x).apply<Float>(Op::i2f, 32);
  return (unsigned_to_float(unary(Op::iabs, x)).as<Int>() | (high_half(x) & 0x80000000)).as<Float>();
}

// Both words are parts of the significand, so nothing rounds.
Int float_to_unsigned(Float x) {
  const Float high = unary(Op::ftrunc, x * 0x1p-32);
  return pack(fma(high, -0x1p32, x).apply<Int>(Op::f2u, 32), high.apply<Int>(Op::f2u, 32));
}

Int float_to_signed(Float x) {
  const Int sign = sign_mask(x.as<Int>());
  return (float_to_unsigned(unary(Op::fabs, x)) ^ pack(sign, sign)) - pack(sign, sign);
}

// Long division, whose digits are estimated in floats. The reciprocal is made small by more than the roundings and a
// division within 2.5 ULP can add, so no estimate is too high, and each is short by at most 1 and one part in 2^19.
// So the quotient that is left falls below 2^46, 2^27, 2^8 and then 2.
Int quotient(Int x, Int divisor) {
  if (is_zero_extended(x) && is_zero_extended(divisor)) {
    return resize(Op::u2u, 64, binary(Op::udiv, low_half(x), low_half(divisor)));
  }
  const auto roughly = [](Int number) {
    return fma(high_half(number).apply<Float>(Op::u2f, 32), 0x1p32, low_half(number).apply<Float>(Op::u2f, 32));
  };
  divisor = pack(low_half(divisor) | one_if(is_zero(divisor)), high_half(divisor));
  const Float real_divisor = roughly(divisor);
  const Float reciprocal = literal_like(real_divisor, 1 - 0x1p-20) / real_divisor;
  Int total = literal_like(x, 0);
  for (const unsigned digit_bits : {64, 64, 32, 32}) {
    const Int digit = resize(Op::u2u, 64, (roughly(x) * reciprocal).apply<Int>(Op::f2u, digit_bits));
    total = total + digit;
    x = x - digit * divisor;
  }
  return total + resize(Op::u2u, 64, one_if(!(x < divisor)));
}

bool involves_doubles(const Operation& operation) {
  const Signature signature = info(operation.op).signature;
  const bool gives_float = signature == Signature::integer_to_float || signature == Signature::float_to_float;
  return (is_float_arithmetic(operation.op) && operation.a->bits == 64) || (gives_float && operation.bits == 64);
}

}  // namespace

Value split_in_halves(Expander& e, const Operation& operation) {
  if (involves_doubles(operation)) fail(ErrorKind::unsupported, "the target has no 64-bit floats");
  const Op op = operation.op;
  const Int x = {{&e, operation.a}};
  const Int y = {{&e, operation.b}};
  const Int z = {{&e, operation.c}};
  switch (op) {
    case Op::iadd: return add(x, y).value;
    case Op::isub: return subtract(x, y).value;
    case Op::imul: return multiply(x, y).value;
    case Op::udiv: return quotient(x, y).value;
    case Op::iand:
    case Op::ior:
    case Op::ixor: return pack(binary(op, low_half(x), low_half(y)), binary(op, high_half(x), high_half(y))).value;
    case Op::inot: return pack(~low_half(x), ~high_half(x)).value;
    case Op::ishl:
    case Op::ishr:
    case Op::ushr: return shift_64(op, x, y).value;
    case Op::ieq: return equal(x, y).value;
    case Op::ine: return (!equal(x, y)).value;
    case Op::ilt:
    case Op::ult: return less(op, x, y).value;
    case Op::ige: return (!less(Op::ilt, x, y)).value;
    case Op::uge: return (!less(Op::ult, x, y)).value;
    case Op::select:
      return pack(select(x.as<Bool>(), low_half(y), low_half(z)), select(x.as<Bool>(), high_half(y), high_half(z)))
          .value;
    case Op::u2u:
    case Op::i2i:
      if (x.bits() == 32) return pack(x, high_word(op, x)).value;
      return operation.bits == 32 ? low_half(x).value : x.value;
    case Op::u2f: return unsigned_to_float(x).value;
    case Op::i2f: return signed_to_float(x).value;
    case Op::f2u: return float_to_unsigned(x.as<Float>()).value;
    case Op::f2i: return float_to_signed(x.as<Float>()).value;
    default: return nullptr;
  }
}

}  // namespace scoria::ir::alu
