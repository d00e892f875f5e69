// The arithmetic that a GPU builds from its approximate roots, and what it does only in 32 bits.
#include "ir/evaluate.h"
#include "ir/passes/gpu/passes.h"
#include "ir/passes/lower/alu/terms.h"

namespace scoria::ir {
namespace {

using namespace alu;

// Within one unit: a step of Goldschmidt's iteration from the reciprocal root, then one of Newton's.
Float near_root_64(Float x) {
  const Float inverse = unary(Op::frsq, x);
  Float root = x * inverse;
  Float half_inverse = inverse * 0.5;
  const Float error = fma(unary(Op::fneg, half_inverse), root, 0.5);
  root = fma(root, error, root);
  half_inverse = fma(half_inverse, error, half_inverse);
  root = fma(fma(unary(Op::fneg, root), root, x), half_inverse, root);
  const auto is_own_root = x.apply<Bool>(Op::feq, 1, (unary(Op::fabs, x) * 0.5).value);  // Zero, or +inf.
  return select(is_own_root, x, root);
}

// Tuckerman's test chooses among a near root and its neighbours. A tiny number is scaled, so that no residue
// underflows.
Float rounded_root(Float number) {
  const Bool tiny = number < (number.bits() == 32 ? 0x1p-64 : 0x1p-767);
  const double scale = number.bits() == 32 ? 0x1p32 : 0x1p128;
  const Float x = select(tiny, number * (scale * scale), number);
  const Float near = x.bits() == 32 ? approximate(Op::fsqrt, x) : near_root_64(x);
  const auto below = (near.as<Int>() - 1).as<Float>();
  const auto above = (near.as<Int>() + 1).as<Float>();
  const auto residue = [&](Float neighbour) { return fma(unary(Op::fneg, neighbour), near, x); };
  const Float zero = literal_like(x, 0);
  const Float root =
      select(zero < residue(above), above, select(zero.apply<Bool>(Op::fge, 1, residue(below).value), below, near));
  return select(tiny, root * (1 / scale), root);
}

Int signed_half(Int half) { return shift(Op::ishr, half << 16, 16); }

Int packed_part(Op op, Int a, Int b, Int whole_a) {
  switch (op) {
    case Op::iadd_16x2: return a + b;
    case Op::isub_16x2: return a - b;
    case Op::imul_16x2: return a * b;
    case Op::umul_high_16x2: return a * b >> 16;
    case Op::imul_round_16x2: return (signed_half(a) * signed_half(b) + 0x4000) >> 15;
    case Op::umin_16x2: return binary(Op::umin, a, b);
    case Op::usub_sat_8x4: return a - binary(Op::umin, a, b);
    default: return select(b < 0x80, whole_a >> (b << 3), literal_like(a, 0));
  }
}

Int unpacked(Op op, Int a, Int b) {
  if (op == Op::merge_16x2) return (a & 0xffff) | (b & 0xffff0000);
  if (op == Op::idot_16x2) return signed_half(a) * signed_half(b) + shift(Op::ishr, a, 16) * shift(Op::ishr, b, 16);
  const unsigned bits = info(op).name.ends_with("8x4") ? 8 : 16;
  const uint64_t mask = bit_mask(bits);
  Int result = literal_like(a, 0);
  for (unsigned at = 0; at < 32; at += bits) {
    result = result | (packed_part(op, a >> at & mask, b >> at & mask, a) & mask) << at;
  }
  return result;
}

Value widen_subgroup_operation(Builder& b, const Instr& instr) {
  const bool reduces = info(instr.op).immediates[0] == Imm::reduce_op;
  if (instr.bits >= 32 || (!reduces && instr.bits != 1)) return nullptr;
  const Op combine = reduces ? static_cast<Op>(instr.get(Imm::reduce_op)) : Op::ior;
  const Op resize = is_float_arithmetic(combine)                 ? Op::f2f
                    : combine == Op::imin || combine == Op::imax ? Op::i2i
                                                                 : Op::u2u;
  const auto widen = [&](Value value) {
    return value->bits == 1 ? b.select(value, b.u32(1), b.u32(0)) : b.convert(resize, 32, value);
  };
  const std::array operands = {widen(instr.operand(0)), instr.operands.size() > 1 ? instr.operand(1) : nullptr};
  Value wide = b.emit(instr.op, 32, std::span(operands).first(instr.operands.size()), instr.immediates);
  // The wide identity does not narrow to the narrow one.
  if (instr.op == Op::exclusive_scan && resize == Op::i2i) {
    wide = b.alu(combine, wide, widen(b.constant(instr.bits, reduction_identity(combine, instr.bits))));
  }
  return instr.bits == 1 ? b.ine(wide, b.u32(0)) : b.convert(resize, instr.bits, wide);
}

}  // namespace

Value expand_for_gpu(Builder& b, const Instr& instr) {
  const AluOptions nothing_missing;
  b.exact = true;
  Expander e(b, nothing_missing);
  const auto term = [&](size_t index) { return Term{&e, instr.operand(index)}; };
  switch (instr.op) {
    case Op::fsqrt: return instr.exact || instr.bits == 64 ? rounded_root({term(0)}).value : nullptr;
    case Op::read_first:
    case Op::read_lane:
    case Op::shuffle:
    case Op::reduce:
    case Op::inclusive_scan:
    case Op::exclusive_scan: return widen_subgroup_operation(b, instr);
    default:
      return info(instr.op).signature == Signature::packed ? unpacked(instr.op, {term(0)}, {term(1)}).value : nullptr;
  }
}

}  // namespace scoria::ir
