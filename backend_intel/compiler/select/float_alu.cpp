// Float arithmetic and conversions. What is exact gets the IR's bits; the rest gets the hardware's minimum, maximum
// and saturation, which treat NaNs differently.
#include <cmath>

#include "backend_intel/compiler/select/selection.h"
#include "ir/evaluate.h"
#include "support/error.h"

namespace scoria::intel {
namespace {

bool is_number(const Instr* value, double number) { return value->is_constant(ir::encode_float(32, number)); }

Opcode plain_opcode(Op op) {
  switch (op) {
    case Op::fadd: return Opcode::add;
    case Op::fmul: return Opcode::mul;
    case Op::fsqrt: return Opcode::math_sqt;
    case Op::ffloor: return Opcode::rndd;
    case Op::fceil: return Opcode::rndu;
    case Op::ftrunc: return Opcode::rndz;
    case Op::fround_even: return Opcode::rnde;
    case Op::frsq: return Opcode::math_rsqt;
    case Op::fexp2: return Opcode::math_exp;
    case Op::flog2: return Opcode::math_log;
    case Op::fsin: return Opcode::math_sin;
    case Op::fcos: return Opcode::math_cos;
    default: fail(ErrorKind::unsupported, "the Intel back end cannot compile {}", info(op).name);
  }
}

bool is_fraction(const Selection& s, const Instr& instr) {
  return instr.op == Op::fsub && s.is_loose(instr) && instr.operand(1)->op == Op::ffloor &&
         instr.operand(1)->operand(0) == instr.operand(0);
}

// Where it can, it makes the number again with saturation, which leaves the first one unused.
Arg saturate(Selection& s, const Instr& number) {
  const Op op = number.op;
  const bool is_remade = number.has_one_use() && !is_fraction(s, number) &&
                         (op == Op::fadd || op == Op::fsub || op == Op::fmul || op == Op::ffma);
  const Arg result = is_remade ? select_float(s, number) : s.op(Opcode::mov, Type::f, float_source(s, &number));
  s.last().saturate = true;
  return result;
}

Arg float_extreme(Selection& s, const Instr& instr, Arg a, Arg b) {
  const bool is_minimum = instr.op == Op::fmin;
  const Instr* inner = instr.operand(0);
  if (s.is_loose(instr) && is_minimum && is_number(instr.operand(1), 1) && inner->op == Op::fmax &&
      is_number(inner->operand(1), 0)) {
    return saturate(s, *inner->operand(0));
  }
  const double bound = b.is_immediate() ? ir::decode_float(32, b.number) : 0;
  if (s.is_loose(instr) || (bound != 0 && !std::isnan(bound))) {
    return extreme(s, is_minimum ? Condition::lt : Condition::ge, Type::f, a, b);
  }
  const Arg result = s.result_for(a, b);
  compare(s, result.is_scalar() ? s.new_scalar() : Arg{}, is_minimum ? Condition::lt : Condition::gt, a, b);
  choose(s, result, s.operand_of(instr, 0), s.operand_of(instr, 1));
  return result;
}

Arg divide(Selection& s, const Instr& instr, Arg a, Arg b) {
  const Instr* divisor = instr.operand(1);
  const Arg inverse = s.recent.get({Recent::reciprocal, divisor}, [&] {
    if (divisor->op != Op::fsqrt) return s.op(Opcode::math_inv, Type::f, b);
    return s.op(Opcode::math_rsqt, Type::f, float_source(s, divisor->operand(0)));
  });
  return is_number(instr.operand(0), 1) ? inverse : s.op(Opcode::mul, Type::f, a, inverse);
}

Arg truncate(Selection& s, Type type, const Instr& number) {
  const bool is_in_pixel = number.op == Op::system_value && number.system_value() == ir::SystemValue::frag_coord &&
                           number.get(ir::Imm::component) < 2;
  return s.convert(type, is_in_pixel ? pixel_coordinate(s, number.get(ir::Imm::component)) : float_source(s, &number));
}

// As logic, which keeps every other bit.
Arg change_sign(Selection& s, const Instr& instr) {
  const bool negates = instr.op == Op::fneg;
  return s.op(negates ? Opcode::xor_ : Opcode::and_, Type::ud, s.operand_of(instr, 0),
              immediate(negates ? 0x80000000 : 0x7fffffff));
}

}  // namespace

Arg float_source(const Selection& s, const Instr* value) {
  if (value->op == Op::fneg) return -float_source(s, value->operand(0));
  if (value->op == Op::fabs) return float_source(s, value->operand(0)).magnitude();
  return s.value(value).as(Type::f);
}

Arg select_float(Selection& s, const Instr& instr) {
  const auto source = [&](size_t index) {
    return index < instr.operands.size() ? float_source(s, instr.operand(index)) : Arg{};
  };
  const Arg a = source(0);
  const Arg b = source(1);
  switch (instr.op) {
    case Op::fsub: return is_fraction(s, instr) ? s.op(Opcode::frc, Type::f, a) : s.op(Opcode::add, Type::f, a, -b);
    case Op::ffma: return s.op(Opcode::mad, Type::f, source(2), a, b);
    case Op::fdiv: return divide(s, instr, a, b);
    case Op::fneg:
    case Op::fabs: return change_sign(s, instr);
    case Op::fmin:
    case Op::fmax: return float_extreme(s, instr, a, b);
    case Op::u2f: return s.convert(Type::f, s.operand_of(instr, 0));
    case Op::i2f: return s.convert(Type::f, s.operand_of(instr, 0).as(Type::d));
    case Op::f2u: return truncate(s, Type::ud, *instr.operand(0));
    case Op::f2i: return truncate(s, Type::d, *instr.operand(0));
    case Op::f2f:
      return instr.bits == 16 ? s.convert(Type::hf, a) : s.convert(Type::f, s.operand_of(instr, 0).field(Type::hf));
    default: return s.op(plain_opcode(instr.op), Type::f, a, b);
  }
}

}  // namespace scoria::intel
