// Float arithmetic and conversions. What is exact gets the IR's bits; the rest gets the hardware's quicker division,
// minimum and maximum, which Vulkan allows.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "backend_amd/compiler/select/selection.h"
#include "ir/evaluate.h"
#include "support/error.h"

namespace scoria::amd {
namespace {

bool is_number(const Instr* value, double number) { return value->is_constant(ir::encode_float(value->bits, number)); }

bool is_loose(const Selection& s, const Instr& instr) {
  return !instr.exact && (s.shader.info.preserve_special_floats & instr.bits) == 0;
}

// Whether the instruction gives what the IR's comparison would. They differ on a NaN second operand, and on zeros.
bool has_native_extreme(const Selection& s, const Instr& instr) {
  if (is_loose(s, instr)) return true;
  if (!instr.operand(1)->is_constant()) return false;
  const double bound = ir::decode_float(instr.bits, instr.operand(1)->literal());
  return !std::isnan(bound) && (bound != 0 || std::signbit(bound) == (instr.op == Op::fmin));
}

Arg extreme(Selection& s, const Instr& instr) {
  if (has_native_extreme(s, instr)) {
    return s.op(float_opcode(instr.op, instr.bits),
                {float_source(s, instr.operand(0)), float_source(s, instr.operand(1))});
  }
  const Arg a = s.operand_of(instr, 0);
  const Arg b = s.operand_of(instr, 1);
  return choose(s, instr.op == Op::fmin ? compare(s, Op::flt, a, b) : compare(s, Op::flt, b, a), a, b);
}

// The sequence that AMD's ISA guide gives v_div_scale, v_div_fmas and v_div_fixup for.
Arg rounded_quotient(Selection& s, Arg a, Arg b) {
  using enum Opcode;
  const bool wide = a.size == 2;
  const auto fma = [&](Arg x, Arg y, Arg z) { return s.op(wide ? v_fma_f64 : v_fma_f32, {x, y, z}); };
  const auto scale = [&](Arg which, Operand flag) {
    const Arg scaled = s.op(wide ? v_div_scale_f64 : v_div_scale_f32, {which, b, a});
    s.last().carry = flag;
    return scaled;
  };
  const Arg one = wide ? double_word(std::bit_cast<uint64_t>(1.0)) : float_word(1);
  const Arg divisor = scale(b, null_sgpr);
  Arg inverse = s.op(wide ? v_rcp_f64 : v_rcp_f32, {divisor});
  const Arg dividend = scale(a, vcc);
  for (unsigned step = 0; step < a.size; ++step) inverse = fma(fma(-divisor, inverse, one), inverse, inverse);
  Arg quotient = s.op(wide ? v_mul_f64 : v_mul_f32, {dividend, inverse});
  if (!wide) quotient = fma(fma(-divisor, quotient, dividend), inverse, quotient);
  quotient = s.op(wide ? v_div_fmas_f64 : v_div_fmas_f32, {fma(-divisor, quotient, dividend), inverse, quotient});
  return s.op(wide ? v_div_fixup_f64 : v_div_fixup_f32, {quotient, b, a});
}

Arg divide(Selection& s, const Instr& instr) {
  const Instr* divisor = instr.operand(1);
  if (instr.exact || instr.bits == 64) {
    return rounded_quotient(s, s.in_vgprs(s.operand_of(instr, 0)), s.in_vgprs(s.value(divisor)));
  }
  const Arg inverse = s.recent.get({Recent::reciprocal, divisor}, [&] {
    if (divisor->op == Op::fsqrt) return s.op(Opcode::v_rsq_f32, {float_source(s, divisor->operand(0))});
    return s.op(Opcode::v_rcp_f32, {float_source(s, divisor)});
  });
  if (is_number(instr.operand(0), 1)) return inverse;
  return s.op(Opcode::v_mul_f32, {float_source(s, instr.operand(0)), inverse});
}

// The number that `instr` clamps to [0, 1], or null.
const Instr* saturated(const Selection& s, const Instr& instr) {
  const Instr* inner = instr.operand(0);
  const bool is_clamp = instr.op == Op::fmin && inner->op == Op::fmax && instr.bits == 32 && is_loose(s, instr) &&
                        is_number(instr.operand(1), 1) && is_number(inner->operand(1), 0);
  return is_clamp ? inner->operand(0) : nullptr;
}

// Where it can, it makes the number again with the clamp modifier, which leaves the first one unused.
Arg saturate(Selection& s, const Instr& number) {
  const bool takes_clamp =
      number.op == Op::fadd || number.op == Op::fsub || number.op == Op::fmul || number.op == Op::ffma;
  const Arg source = float_source(s, &number);
  const Arg result =
      takes_clamp && number.has_one_use() ? select_float(s, number) : s.op(Opcode::v_max_f32, {source, source});
  s.last().clamp = true;
  return result;
}

Arg change_sign(Selection& s, const Instr& instr) {
  const uint64_t sign = uint64_t{1} << (instr.bits - 1);
  const uint64_t mask = instr.op == Op::fneg ? sign : sign - 1;
  return integer_arithmetic(s, instr.op == Op::fneg ? Op::ixor : Op::iand, s.operand_of(instr, 0),
                            instr.bits == 64 ? double_word(mask) : word(mask));
}

Arg convert(Selection& s, const Instr& instr) {
  using enum Opcode;
  const Instr* source = instr.operand(0);
  const bool wide = instr.bits == 64 || source->bits == 64;
  const Arg number = float_source(s, source);
  switch (instr.op) {
    case Op::u2f: return s.op(wide ? v_cvt_f64_u32 : v_cvt_f32_u32, {s.value(source)});
    case Op::i2f: return s.op(wide ? v_cvt_f64_i32 : v_cvt_f32_i32, {s.value(source)});
    case Op::f2u: return s.op(wide ? v_cvt_u32_f64 : v_cvt_u32_f32, {number});
    case Op::f2i: return s.op(wide ? v_cvt_i32_f64 : v_cvt_i32_f32, {number});
    case Op::f2f_rtz: return s.op(v_cvt_pk_rtz_f16_f32, {number, word(0)});
    default: break;
  }
  if (instr.bits == source->bits) return s.value(source);
  if (wide) return s.op(instr.bits == 64 ? v_cvt_f64_f32 : v_cvt_f32_f64, {number});
  return s.op(instr.bits == 16 ? v_cvt_f16_f32 : v_cvt_f32_f16, {number});
}

}  // namespace

Arg float_source(const Selection& s, const Instr* value) {
  bool negated = false;
  bool magnitude = false;
  for (; value->op == Op::fneg || value->op == Op::fabs; value = value->operand(0)) {
    negated ^= value->op == Op::fneg && !magnitude;
    magnitude |= value->op == Op::fabs;
  }
  const Arg source = s.value(value);
  return {source.kind, source.size, negated, magnitude, source.number};
}

Opcode float_opcode(Op op, unsigned bits) {
  struct Row {
    Op op;
    Opcode single;
    Opcode wide = Opcode::s_nop;
  };
  using enum Opcode;
  static constexpr Row table[] = {
      {Op::fadd, v_add_f32, v_add_f64},
      {Op::fsub, v_sub_f32},
      {Op::fmul, v_mul_f32, v_mul_f64},
      {Op::ffma, v_fma_f32, v_fma_f64},
      {Op::fmin, v_min_f32, v_min_f64},
      {Op::fmax, v_max_f32, v_max_f64},
      {Op::ffloor, v_floor_f32, v_floor_f64},
      {Op::fceil, v_ceil_f32, v_ceil_f64},
      {Op::ftrunc, v_trunc_f32, v_trunc_f64},
      {Op::fround_even, v_rndne_f32, v_rndne_f64},
      {Op::frsq, v_rsq_f32, v_rsq_f64},
      {Op::fsqrt, v_sqrt_f32},
      {Op::fexp2, v_exp_f32},
      {Op::flog2, v_log_f32},
      {Op::fsin, v_sin_f32},
      {Op::fcos, v_cos_f32},
  };
  const auto* row = std::ranges::find(table, op, &Row::op);
  if (row == std::end(table) || (bits == 64 && row->wide == s_nop)) {
    fail(ErrorKind::unsupported, "the AMD back end cannot compile {}-bit {}", bits, info(op).name);
  }
  return bits == 64 ? row->wide : row->single;
}

Arg select_float(Selection& s, const Instr& instr) {
  if (is_conversion(instr.op)) return convert(s, instr);
  const auto source = [&](size_t index) { return float_source(s, instr.operand(index)); };
  switch (instr.op) {
    case Op::fneg:
    case Op::fabs: return change_sign(s, instr);
    case Op::fdiv: return divide(s, instr);
    case Op::fmin:
    case Op::fmax: {
      const Instr* number = saturated(s, instr);
      return number ? saturate(s, *number) : extreme(s, instr);
    }
    case Op::fsub: {
      if (instr.bits == 64) return s.op(Opcode::v_add_f64, {source(0), -source(1)});
      const Instr* taken = instr.operand(1);
      const bool is_fraction = taken->op == Op::ffloor && taken->operand(0) == instr.operand(0) && is_loose(s, instr);
      if (is_fraction) return s.op(Opcode::v_fract_f32, {source(0)});
      break;
    }
    case Op::fsin:
    case Op::fcos: {
      const Arg turns = s.op(Opcode::v_mul_f32, {source(0), float_word(std::numbers::inv_pi_v<float> / 2)});
      return s.op(float_opcode(instr.op, instr.bits), {turns});
    }
    default: break;
  }
  const Opcode opcode = float_opcode(instr.op, instr.bits);
  if (instr.operands.size() == 1) return s.op(opcode, {source(0)});
  if (instr.operands.size() == 2) return s.op(opcode, {source(0), source(1)});
  return s.op(opcode, {source(0), source(1), source(2)});
}

}  // namespace scoria::amd
