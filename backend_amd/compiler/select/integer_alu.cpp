// Integer arithmetic, in the scalar unit where the operands allow.
#include <algorithm>
#include <bit>

#include "backend_amd/compiler/select/selection.h"
#include "support/error.h"

namespace scoria::amd {
namespace {

struct Row {
  Op op;
  Opcode scalar;
  Opcode vector;  // A shift takes its count first.
};

const Row& row_of(Op op) {
  using enum Opcode;
  static constexpr Row table[] = {
      {Op::iadd, s_add_u32, v_add_nc_u32},
      {Op::isub, s_sub_u32, v_sub_nc_u32},
      {Op::imul, s_mul_i32, v_mul_lo_u32},
      {Op::umul_high, s_mul_hi_u32, v_mul_hi_u32},
      {Op::imul_high, s_mul_hi_i32, v_mul_hi_i32},
      {Op::imin, s_min_i32, v_min_i32},
      {Op::imax, s_max_i32, v_max_i32},
      {Op::umin, s_min_u32, v_min_u32},
      {Op::umax, s_max_u32, v_max_u32},
      {Op::iand, s_and_b32, v_and_b32},
      {Op::ior, s_or_b32, v_or_b32},
      {Op::ixor, s_xor_b32, v_xor_b32},
      {Op::ishl, s_lshl_b32, v_lshlrev_b32},
      {Op::ishr, s_ashr_i32, v_ashrrev_i32},
      {Op::ushr, s_lshr_b32, v_lshrrev_b32},
      {Op::inot, s_not_b32, v_not_b32},
      {Op::bit_reverse, s_brev_b32, v_bfrev_b32},
      {Op::find_lsb, s_ctz_i32_b32, v_ctz_i32_b32},
      {Op::ufind_msb, s_clz_i32_u32, v_clz_i32_u32},
  };
  const auto* found = std::ranges::find(table, op, &Row::op);
  if (found == std::end(table)) fail(ErrorKind::unsupported, "the AMD back end cannot compile {}", info(op).name);
  return *found;
}

bool is_shift(Op op) { return info(op).signature == ir::Signature::shift; }

Arg pair(Selection& s, Arg low, Arg high) {
  const Arg result = low.is_vector() || high.is_vector() ? s.new_vgprs(2) : s.new_sgprs(2);
  s.copy(result.part(0), low);
  s.copy(result.part(1), high);
  return result;
}

Arg add_with_carry(Selection& s, bool adds, Arg a, Arg b) {
  using enum Opcode;
  if (!a.is_vector() && !b.is_vector()) {
    const Arg low = s.op(adds ? s_add_u32 : s_sub_u32, {a.part(0), b.part(0)});
    return pair(s, low, s.op(adds ? s_addc_u32 : s_subb_u32, {a.part(1), b.part(1)}));
  }
  const Arg carry = s.new_mask();
  const Arg low = s.op(adds ? v_add_co_u32 : v_sub_co_u32, {a.part(0), b.part(0)});
  s.last().carry = Emitter::operand(carry);
  const Arg high = s.op(adds ? v_add_co_ci_u32 : v_sub_co_ci_u32, {a.part(1), b.part(1), carry});
  s.last().carry = null_sgpr;
  return pair(s, low, high);
}

Arg multiply_wide(Selection& s, Arg a, Arg b) {
  Arg high = integer_arithmetic(s, Op::umul_high, a.part(0), b.part(0));
  for (const unsigned i : {0, 1}) {
    if (a.part(i) == word(0) || b.part(1 - i) == word(0)) continue;
    high = integer_arithmetic(s, Op::iadd, high, integer_arithmetic(s, Op::imul, a.part(i), b.part(1 - i)));
  }
  return pair(s, integer_arithmetic(s, Op::imul, a.part(0), b.part(0)), high);
}

Arg wide_arithmetic(Selection& s, Op op, Arg a, Arg b) {
  using enum Opcode;
  if (is_shift(op)) {
    if (!a.is_vector() && !b.is_vector()) return s.op(Emitter::sized(row_of(op).scalar, 2), {a, b});
    return s.op(op == Op::ishl ? v_lshlrev_b64 : op == Op::ushr ? v_lshrrev_b64 : v_ashrrev_i64, {b, a});
  }
  switch (op) {
    case Op::iadd:
    case Op::isub: return add_with_carry(s, op == Op::iadd, a, b);
    case Op::imul: return multiply_wide(s, a, b);
    case Op::imin:
    case Op::umin: return choose(s, compare(s, op == Op::imin ? Op::ilt : Op::ult, a, b), a, b);
    case Op::imax:
    case Op::umax: return choose(s, compare(s, op == Op::imax ? Op::ilt : Op::ult, a, b), b, a);
    default: {
      const Arg low = integer_arithmetic(s, op, a.part(0), b.part(0));
      return pair(s, low, integer_arithmetic(s, op, a.part(1), b.part(1)));
    }
  }
}

Arg unary(Selection& s, Op op, Arg a) { return s.op(a.is_vector() ? row_of(op).vector : row_of(op).scalar, {a}); }

Arg resize(Selection& s, const Instr& instr) {
  const Instr& source = *instr.operand(0);
  const Arg a = s.value(&source);
  const bool is_signed = instr.op == Op::i2i;
  if (instr.bits <= source.bits) return instr.bits == 64 ? a : a.part(0);
  if (instr.bits == 64) return pair(s, a, is_signed ? integer_arithmetic(s, Op::ishr, a, word(31)) : word(0));
  if (!is_signed) return source.op == Op::load_at ? a : bit_field(s, a, 0, source.bits);  // Loads extend with zeros.
  if (a.is_vector()) return s.op(Opcode::v_bfe_i32, {a, word(0), word(source.bits)});
  return s.op(source.bits == 8 ? Opcode::s_sext_i32_i8 : Opcode::s_sext_i32_i16, {a});
}

// A binary operation of 32 bits, with a product by a power of two seen as a shift.
struct Binary {
  Op op = Op::constant;
  Arg a;
  Arg b;
  bool has_24_bits = false;  // In both operands.
};

Binary as_binary(const Selection& s, const Instr& instr) {
  Binary binary = {instr.op, s.operand_of(instr, 0), s.operand_of(instr, 1)};
  if (instr.op != Op::imul) return binary;
  if (binary.b.is_constant() && std::has_single_bit(binary.b.number)) {
    return {Op::ishl, binary.a, word(std::countr_zero(binary.b.number))};
  }
  binary.has_24_bits = (s.bounds[*instr.operand(0)] | s.bounds[*instr.operand(1)]) >> 24 == 0;
  return binary;
}

// outer(inner(a, b), c) as one vector instruction, or none.
Arg fuse(Selection& s, Op outer, const Instr& first, Arg c) {
  struct Fusion {
    Op outer;
    Op inner;
    Opcode opcode;
  };
  using enum Opcode;
  static constexpr Fusion table[] = {
      {Op::iadd, Op::iadd, v_add3_u32},   {Op::iadd, Op::ishl, v_lshl_add_u32}, {Op::iadd, Op::imul, v_mad_u32_u24},
      {Op::iadd, Op::ixor, v_xad_u32},    {Op::ishl, Op::iadd, v_add_lshl_u32}, {Op::ior, Op::ior, v_or3_b32},
      {Op::ior, Op::ishl, v_lshl_or_b32}, {Op::ior, Op::iand, v_and_or_b32},    {Op::ixor, Op::ixor, v_xor3_b32},
      {Op::imin, Op::imax, v_maxmin_i32}, {Op::imax, Op::imin, v_minmax_i32},   {Op::umin, Op::umax, v_maxmin_u32},
  };
  if (!is_alu(first.op) || first.operands.size() != 2 || !first.has_one_use()) return {};
  if (first.block != first.first_use->user()->block) return {};  // It may have been hoisted from a loop.
  const Binary inner = as_binary(s, first);
  const bool is_field =
      outer == Op::iand && inner.op == Op::ushr && c.is_constant() && std::has_single_bit(c.number + 1);
  if (is_field && inner.b.is_constant() && c.number != UINT32_MAX) {
    return bit_field(s, inner.a, inner.b.number % 32, std::popcount(c.number));
  }
  const int scalars = !inner.a.is_vector() + !inner.b.is_vector() + !c.is_vector();
  if (scalars == 3 || (inner.op == Op::imul && !inner.has_24_bits)) return {};
  for (const Fusion& fusion : table) {
    if (fusion.outer == outer && fusion.inner == inner.op) return s.op(fusion.opcode, {inner.a, inner.b, c});
  }
  return {};
}

Arg select_binary(Selection& s, const Instr& instr) {
  if (instr.bits == 64) return integer_arithmetic(s, instr.op, s.operand_of(instr, 0), s.operand_of(instr, 1));
  const auto [op, a, b, has_24_bits] = as_binary(s, instr);
  if (const Arg fused = fuse(s, op, *instr.operand(0), b)) return fused;
  if (const Arg fused = is_shift(op) ? Arg{} : fuse(s, op, *instr.operand(1), a)) return fused;
  if (has_24_bits && (a.is_vector() || b.is_vector())) return s.op(Opcode::v_mul_u32_u24, {a, b});
  return integer_arithmetic(s, op, a, b);
}

}  // namespace

Arg integer_arithmetic(Selection& s, Op op, Arg a, Arg b) {
  if (a.size == 2) return wide_arithmetic(s, op, a, b);
  const Row& row = row_of(op);
  if (!a.is_vector() && !b.is_vector()) return s.op(row.scalar, {a, b});
  return is_shift(op) ? s.op(row.vector, {b, a}) : s.op(row.vector, {a, b});
}

Arg bit_field(Selection& s, Arg value, uint32_t first, uint32_t bits) {
  if (first == 0) return integer_arithmetic(s, Op::iand, value, word(bit_mask(bits)));
  if (value.is_vector()) return s.op(Opcode::v_bfe_u32, {value, word(first), word(bits)});
  return s.op(Opcode::s_bfe_u32, {value, word(bits << 16 | first)});
}

Arg select_integer(Selection& s, const Instr& instr) {
  const Arg a = s.operand_of(instr, 0);
  const auto negated = [&] { return integer_arithmetic(s, Op::isub, a.size == 2 ? double_word(0) : word(0), a); };
  switch (instr.op) {
    case Op::u2u:
    case Op::i2i: return resize(s, instr);
    case Op::pack_64: return pair(s, a, s.operand_of(instr, 1));
    case Op::unpack_low: return a.part(0);
    case Op::unpack_high: return a.part(1);
    case Op::ineg: return negated();
    case Op::iabs: return a.is_vector() ? integer_arithmetic(s, Op::imax, a, negated()) : s.op(Opcode::s_abs_i32, {a});
    case Op::inot: return a.size == 2 ? integer_arithmetic(s, Op::ixor, a, double_word(-1)) : unary(s, instr.op, a);
    case Op::bit_reverse:
    case Op::find_lsb: return unary(s, instr.op, a);
    case Op::bit_count:
      return a.is_vector() ? s.op(Opcode::v_bcnt_u32_b32, {a, word(0)}) : s.op(Opcode::s_bcnt1_i32_b32, {a});
    case Op::ufind_msb: {
      // The count of leading zeros is -1 for 0, which the minimum makes 32.
      const Arg zeros = integer_arithmetic(s, Op::umin, unary(s, instr.op, a), word(32));
      return integer_arithmetic(s, Op::isub, word(31), zeros);
    }
    default: return select_binary(s, instr);
  }
}

}  // namespace scoria::amd
