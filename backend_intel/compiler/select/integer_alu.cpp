// Integer arithmetic. The multiplier takes 32 bits by 16, and the divider eight lanes.
#include "backend_intel/compiler/select/selection.h"
#include "support/error.h"

namespace scoria::intel {
namespace {

constexpr uint8_t accumulator_lanes = 8;
constexpr uint8_t divider_lanes = 8;

Arg signed_source(const Selection& s, const Instr* value) {
  return value->op == Op::ineg ? -s.value(value->operand(0)).as(Type::d) : s.value(value).as(Type::d);
}

// A factor that the multiplier takes whole, or nothing.
Arg short_factor(const Selection& s, const Instr* value) {
  if (s.analyses.bounds[*value] <= 0xffff) return s.value(value).field(Type::uw);
  const bool is_short = value->is_constant() && value->signed_literal() < 0 && value->signed_literal() >= INT16_MIN;
  return is_short ? s.value(value).field(Type::w) : Arg{};
}

Arg multiply(Selection& s, const Instr& instr) {
  for (size_t i = 2; i-- > 0;) {
    if (const Arg factor = short_factor(s, instr.operand(i))) {
      return s.op(Opcode::mul, Type::d, s.operand_of(instr, 1 - i), factor);
    }
  }
  const Arg a = s.operand_of(instr, 0);
  const Arg b = s.operand_of(instr, 1);
  const Arg high = s.op(Opcode::shl, Type::ud, s.op(Opcode::mul, Type::ud, a, b.field(Type::uw, 1)), immediate(16));
  return s.op(Opcode::mad, Type::ud, high, a, b.field(Type::uw));
}

Arg multiply_high(Selection& s, Type type, Arg a, Arg b) {
  a = s.in_register(a);
  const Arg result = s.result_for(a, b);
  // The accumulator is laid out as the destination is, so a scalar's must start its register.
  if (result.is_scalar()) s.program.tuples_of(Bank::thread).back().alignment = register_dwords;
  const uint8_t lanes = result.is_scalar() ? 1 : s.width();
  for (uint8_t first = 0; first < lanes; first += accumulator_lanes) {
    s.emit(Opcode::mul, architecture(arf::acc0, type).strided(!result.is_scalar()), a.as(type), b.field(Type::uw));
    s.restrict_last(first, accumulator_lanes);
    s.emit(Opcode::mach, result.as(type), a.as(type), b.as(type)).write_accumulator = true;
    s.restrict_last(first, accumulator_lanes);
  }
  return result;
}

Arg divide(Selection& s, Opcode opcode, Arg a, Arg b) {
  const Arg result = s.op(opcode, Type::ud, a, extreme(s, Condition::ge, Type::ud, b, immediate(1)));
  s.last().most_lanes = divider_lanes;
  return result;
}

Arg resize(Selection& s, const Instr& instr) {
  const unsigned from = instr.operand(0)->bits;
  const Arg source = s.operand_of(instr, 0);
  if (instr.bits <= from) return source;
  if (instr.op == Op::i2i) return s.convert(Type::d, source.field(from == 8 ? Type::b : Type::w));
  return s.convert(Type::ud, source.field(from == 8 ? Type::ub : Type::uw));
}

}  // namespace

Arg logic_source(const Selection& s, const Instr* value) {
  const bool folds = value->op == Op::inot && !s.value(value->operand(0)).is_immediate();
  return folds ? -s.value(value->operand(0)) : s.value(value);
}

Opcode logic_opcode(Op op) { return op == Op::iand ? Opcode::and_ : op == Op::ior ? Opcode::or_ : Opcode::xor_; }

Arg bit_field(Selection& s, Arg value, uint32_t first, uint32_t bits) {
  return s.op(Opcode::and_, Type::ud, s.op(Opcode::shr, Type::ud, value, immediate(first)), immediate(bit_mask(bits)));
}

Arg select_integer(Selection& s, const Instr& instr) {
  using enum Opcode;
  using enum Type;
  const Arg x = s.operand_of(instr, 0);
  const Arg y = instr.operands.size() > 1 ? s.operand_of(instr, 1) : Arg{};
  switch (instr.op) {
    case Op::iadd: return s.op(add, d, signed_source(s, instr.operand(0)), signed_source(s, instr.operand(1)));
    case Op::isub: return s.op(add, d, signed_source(s, instr.operand(0)), -signed_source(s, instr.operand(1)));
    case Op::imul: return multiply(s, instr);
    case Op::umul_high: return multiply_high(s, ud, x, y);
    case Op::imul_high: return multiply_high(s, d, x, y);
    case Op::ineg: return s.op(mov, d, -x);
    case Op::iabs: return s.op(mov, d, x.magnitude());
    case Op::udiv: return divide(s, math_iqot, x, y);
    case Op::umod: return divide(s, math_irem, x, y);
    case Op::imin: return extreme(s, Condition::lt, d, x, y);
    case Op::imax: return extreme(s, Condition::ge, d, x, y);
    case Op::umin: return extreme(s, Condition::lt, ud, x, y);
    case Op::umax: return extreme(s, Condition::ge, ud, x, y);
    case Op::iand:
    case Op::ior:
    case Op::ixor:
      return s.op(logic_opcode(instr.op), ud, logic_source(s, instr.operand(0)), logic_source(s, instr.operand(1)));
    case Op::inot: return s.op(not_, ud, x);
    case Op::ishl: return s.op(shl, ud, x, y);
    case Op::ishr: return s.op(asr, d, x, y);
    case Op::ushr: return s.op(shr, ud, x, y);
    case Op::bit_reverse: return s.op(bfrev, ud, x);
    case Op::bit_count: return s.op(cbit, ud, x);
    case Op::find_lsb: return s.op(fbl, ud, x);
    case Op::ufind_msb: return s.op(add, d, -s.op(lzd, ud, x), immediate(31));
    case Op::u2u:
    case Op::i2i: return resize(s, instr);
    default: fail(ErrorKind::unsupported, "the Intel back end cannot compile {}", info(instr.op).name);
  }
}

}  // namespace scoria::intel
