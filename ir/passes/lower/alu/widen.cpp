// Does 8- and 16-bit arithmetic in 32 bits. Of the ALU operations, only select and the conversions to and from 32
// bits (u2u, i2i, f2f and f2f_rtz) still see narrow values afterwards.
#include "ir/passes/lower/alu/terms.h"

namespace scoria::ir::alu {
namespace {

bool reads_signed(Op op) {
  using enum Op;
  switch (op) {
    case iabs:
    case idiv:
    case irem:
    case imod:
    case imin:
    case imax:
    case imul_high:
    case ishr:
    case ilt:
    case ige:
    case i2i:
    case i2f: return true;
    default: return false;
  }
}

// A narrow operand of `op` at 32 bits. Any other stays as it is.
Value widen_operand(Expander& e, Op op, Value operand) {
  if (!operand || operand->bits >= 32) return operand;
  return e.build({is_float_arithmetic(op) ? Op::f2f : reads_signed(op) ? Op::i2i : Op::u2u, 32, operand});
}

// A float that rounds to 16 bits as the double does.
Float narrow_for_half(Op op, Float number) {
  constexpr unsigned extra_fraction_bits = 52 - 23;
  const auto odd = round_to_odd(number.as<Int>(), extra_fraction_bits).as<Float>();
  const Float single = resize(Op::f2f, 32, odd);
  if (op == Op::f2f) return single;
  // Towards zero, a finite number must not become infinite on the way.
  const Bool grew = unary(Op::fabs, odd) < resize(Op::f2f, 64, unary(Op::fabs, single));
  return select(grew, (single.as<Int>() - 1).as<Float>(), single);
}

Value widen_resize(Expander& e, const Operation& operation) {
  const auto [op, bits, source, b, c] = operation;
  if (bits == source->bits) return source;
  if (bits == 32 || source->bits == 32) return nullptr;
  if (source->bits != 64) return e.build({op, bits, widen_operand(e, op, source)});
  if (!is_float_arithmetic(op)) return e.build({Op::u2u, bits, e.build({Op::u2u, 32, source})});
  return e.build({op, bits, narrow_for_half(op, {{&e, source}}).value});
}

// The result in the low bits of 32.
Int widen_integer(Expander& e, const Operation& operation) {
  const Op op = operation.op;
  const unsigned bits = operation.bits;
  const Int a = {{&e, widen_operand(e, op, operation.a)}};
  const Int b = {{&e, widen_operand(e, op, operation.b)}};
  if (info(op).signature == Signature::shift) return shift(op, a, b & (bits - 1));
  if (op == Op::umul_high || op == Op::imul_high) return a * b >> bits;
  if (op == Op::bit_reverse) return unary(op, a) >> (32 - bits);
  // Every narrow result fits a signed integer, and that conversion is the cheaper.
  return a.apply<Int>(op == Op::f2u ? Op::f2i : op, 32, b.value);
}

Value widen_float(Expander& e, const Operation& operation) {
  const auto [op, bits, a, b, c] = operation;
  if (op == Op::fneg || op == Op::fabs) {
    const Int encoded = resize(Op::u2u, 32, Int{{&e, a}});
    return resize(Op::u2u, bits, op == Op::fneg ? encoded ^ 0x8000 : encoded & 0x7fff).value;
  }
  const Operation wide = {op, 32, widen_operand(e, op, a), widen_operand(e, op, b), widen_operand(e, op, c)};
  return e.build({Op::f2f, bits, e.build(wide)});
}

}  // namespace

Value widen(Expander& e, const Operation& operation) {
  const auto [op, bits, a, b, c] = operation;
  const Signature signature = info(op).signature;
  if (signature == Signature::select) return nullptr;
  if (signature == Signature::integer_to_integer || signature == Signature::float_to_float) {
    return widen_resize(e, operation);
  }
  if (bits != 8 && bits != 16) return e.build({op, bits, widen_operand(e, op, a), widen_operand(e, op, b)});
  if (signature == Signature::floating || signature == Signature::integer_to_float) return widen_float(e, operation);
  return resize(Op::u2u, bits, widen_integer(e, operation)).value;
}

}  // namespace scoria::ir::alu
