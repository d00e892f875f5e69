// Arithmetic on one slice. An operation on 64 bits is done on each of the slice's two registers.
#include <optional>

#include "backend_cpu/select/lane_moves.h"
#include "backend_cpu/select/selection.h"
#include "support/error.h"

namespace scoria::cpu {
namespace {

using ir::Instr;
using ir::Op;

// The operations that are one instruction, at 32 bits and at 64.
struct Direct {
  X86 narrow;
  X86 wide;
  int32_t immediate = 0;
  int32_t mirrored = 0;  // For a comparison, the immediate that takes its operands the other way round.
};

std::optional<Direct> direct_form(Op op) {
  constexpr int32_t quietly = 8;  // Rounds without raising the inexact flag.
  using enum X86;
  switch (op) {
    case Op::iadd: return Direct{vpaddd, vpaddq};
    case Op::isub: return Direct{vpsubd, vpsubq};
    case Op::iabs: return Direct{vpabsd};
    case Op::imin: return Direct{vpminsd};
    case Op::imax: return Direct{vpmaxsd};
    case Op::umin: return Direct{vpminud};
    case Op::umax: return Direct{vpmaxud};
    case Op::iand: return Direct{vpand, vpand};
    case Op::ior: return Direct{vpor, vpor};
    case Op::ixor: return Direct{vpxor, vpxor};
    case Op::iadd_16x2: return Direct{vpaddw};
    case Op::isub_16x2: return Direct{vpsubw};
    case Op::imul_16x2: return Direct{vpmullw};
    case Op::umul_high_16x2: return Direct{vpmulhuw};
    case Op::imul_round_16x2: return Direct{vpmulhrsw};
    case Op::umin_16x2: return Direct{vpminuw};
    case Op::idot_16x2: return Direct{vpmaddwd};
    case Op::merge_16x2: return Direct{.narrow = vpblendw, .immediate = 0xaa};
    case Op::usub_sat_8x4: return Direct{vpsubusb};
    case Op::ieq:
    case Op::ine: return Direct{vpcmpeqd, vpcmpeqq};
    case Op::fadd: return Direct{vaddps, vaddpd};
    case Op::fsub: return Direct{vsubps, vsubpd};
    case Op::fmul: return Direct{vmulps, vmulpd};
    case Op::fdiv: return Direct{vdivps, vdivpd};
    case Op::fmin: return Direct{vminps, vminpd};
    case Op::fmax: return Direct{vmaxps, vmaxpd};
    case Op::fsqrt: return Direct{vsqrtps, vsqrtpd};
    case Op::fround_even: return Direct{vroundps, vroundpd, quietly};
    case Op::ffloor: return Direct{vroundps, vroundpd, quietly | 1};
    case Op::fceil: return Direct{vroundps, vroundpd, quietly | 2};
    case Op::ftrunc: return Direct{vroundps, vroundpd, quietly | 3};
    case Op::feq: return Direct{vcmpps, vcmppd, 0x00};
    case Op::fne: return Direct{vcmpps, vcmppd, 0x04};
    case Op::flt: return Direct{vcmpps, vcmppd, 0x11, 0x1e};
    case Op::fge: return Direct{vcmpps, vcmppd, 0x1d, 0x12};
    default: return std::nullopt;
  }
}

// One register's worth of an operation.
class VectorAlu {
 public:
  VectorAlu(Selection& s, const Instr& instr, uint32_t slice, Operand Slice::*half)
      : s_(s), a_(s.a), instr_(instr), slice_(slice), half_(half), wide_(instr.operand(0)->bits == 64) {}

  // Whether select() gives the complement of the comparison that was asked for.
  static bool is_inverted(const Instr& instr) {
    const bool wide = instr.operand(0)->bits == 64;
    return instr.op == Op::ine || instr.op == Op::ige || instr.op == (wide ? Op::uge : Op::ult);
  }

  Operand select() {
    if (instr_.op == Op::ffma) return multiply_add();
    const Operand x = operand(*instr_.operand(0));
    if (info(instr_.op).signature == ir::Signature::shift) return shift(x);
    if (instr_.op == Op::permute_8x4) return permute_bytes(x);
    const Operand y = instr_.operands.size() > 1 ? operand(*instr_.operand(1)) : Operand();
    if (const std::optional<Direct> form = direct_form(instr_.op)) {
      const X86 op = wide_ ? form->wide : form->narrow;
      if (form->mirrored != 0 && !x.is_reg()) return a_.vector(op, y, x, form->mirrored);
      return y.is_none() ? a_.vector(op, x, form->immediate) : a_.vector(op, x, y, form->immediate);
    }
    switch (instr_.op) {
      case Op::inot: return a_.vector(X86::vpxor, x, a_.ones());
      case Op::ineg: return a_.vector(X86::vpsubd, a_.zeros(), x);
      case Op::fneg: return a_.vector(X86::vpxor, x, splat(sign_bit()));
      case Op::fabs: return a_.vector(X86::vpand, x, splat(sign_bit() - 1));
      case Op::imul: return wide_ ? multiply_64(x, y) : a_.vector(X86::vpmulld, x, y);
      case Op::umul_high: return multiply_high(X86::vpmuludq, x, y);
      case Op::imul_high: return multiply_high(X86::vpmuldq, x, y);
      case Op::udiv: return divide(x, y);
      case Op::ilt:
      case Op::ige: return a_.vector(wide_ ? X86::vpcmpgtq : X86::vpcmpgtd, y, x);
      case Op::ult:
      case Op::uge: return wide_ ? below_64(x, y) : a_.vector(X86::vpcmpeqd, a_.vector(X86::vpmaxud, x, y), x);
      default: fail(ErrorKind::internal, "no vector code for {}", info(instr_.op).name);
    }
  }

 private:
  Operand operand(const Instr& value) { return s_.values.lanes(value)[slice_].*half_; }
  uint64_t sign_bit() const { return uint64_t{1} << (wide_ ? 63 : 31); }
  Operand splat(uint64_t lane) { return wide_ ? a_.splat_64(lane) : a_.splat(lane); }
  Reg odd_words(Operand x) { return a_.vector(X86::vpshufd, x, 0xf5); }

  Reg multiply_add() {
    std::array<Operand, 3> operands;
    std::array<bool, 3> negated = {};
    for (size_t i = 0; i < operands.size(); ++i) {
      const Instr& value = *instr_.operand(i);
      negated[i] = value.op == Op::fneg;
      operands[i] = operand(negated[i] ? *value.operand(0) : value);
    }
    using enum X86;
    constexpr X86 forms[2][2][2] = {{{vfmaddps, vfmsubps}, {vfnmaddps, vfnmsubps}},
                                    {{vfmaddpd, vfmsubpd}, {vfnmaddpd, vfnmsubpd}}};
    return a_.multiply_add(forms[wide_][negated[0] != negated[1]][negated[2]], operands[0], operands[1], operands[2]);
  }

  Reg shift(Operand x) {
    const Instr& count = *instr_.operand(1);
    const size_t kind = instr_.op == Op::ishr ? 4 : (instr_.op == Op::ushr ? 2 : 0) + wide_;
    using enum X86;
    constexpr X86 by_constant[] = {vpslld, vpsllq, vpsrld, vpsrlq, vpsrad};
    constexpr X86 by_lane[] = {vpsllvd, vpsllvq, vpsrlvd, vpsrlvq, vpsravd};
    if (count.is_constant())
      return a_.vector(by_constant[kind], x, static_cast<int32_t>(count.literal() % instr_.bits));
    Operand counts = s_.values.lanes(count)[slice_].low;
    if (s_.upper_bounds[count] >= instr_.bits) counts = a_.vector(vpand, counts, a_.splat(instr_.bits - 1));
    return a_.vector(by_lane[kind], x, wide_ ? join_words(a_, counts, a_.zeros()).*half_ : counts);
  }

  // The instruction numbers bytes through four lanes.
  Reg permute_bytes(Operand x) {
    constexpr uint32_t meaningful = 0x83838383;
    const Instr& selector = *instr_.operand(1);
    VectorConstant places;
    for (uint32_t lane = 0; lane < slice_lanes; ++lane)
      places[lane] = lane % 4 * 0x04040404 | (selector.is_constant() ? selector.literal() & meaningful : 0);
    if (selector.is_constant()) return a_.vector(X86::vpshufb, x, a_.constant(places));
    const Reg own = a_.vector(X86::vpand, operand(selector), a_.splat(meaningful));
    return a_.vector(X86::vpshufb, x, a_.vector(X86::vpor, own, a_.constant(places)));
  }

  Reg multiply_high(X86 widening, Operand x, Operand y) {
    const Reg even = odd_words(a_.vector(widening, x, y));
    const Operand odd_x = odd_words(x);
    const Reg odd = a_.vector(widening, odd_x, s_.uniformity.is_uniform(*instr_.operand(1)) ? y : odd_words(y));
    return a_.vector(X86::vpblendd, even, odd, 0xaa);
  }

  Reg multiply_64(Operand x, Operand y) {
    const Reg high_low = a_.vector(X86::vpmuludq, odd_words(x), y);
    const Reg crossed = a_.vector(X86::vpaddq, high_low, a_.vector(X86::vpmuludq, odd_words(y), x));
    const Reg high = a_.vector(X86::vpsllq, crossed, 32);
    return a_.vector(X86::vpaddq, a_.vector(X86::vpmuludq, x, y), high);
  }

  Reg below_64(Operand x, Operand y) {
    const Reg biased_x = a_.vector(X86::vpxor, x, splat(sign_bit()));
    return a_.vector(X86::vpcmpgtq, a_.vector(X86::vpxor, y, splat(sign_bit())), biased_x);
  }

  // In doubles, where it is exact. With 2^52's high word above it, a 32-bit integer reads as 2^52 plus itself.
  Operand divide(Operand x, Operand y) {
    const Operand exponent = a_.splat(0x43300000);
    const Operand bias = a_.splat_64(uint64_t{0x43300000} << 32);
    const Slice dividend = join_words(a_, x, exponent);
    const Slice divisor = join_words(a_, a_.vector(X86::vpmaxud, y, a_.splat(1)), exponent);
    Slice quotient;
    for (const auto half : {&Slice::low, &Slice::high}) {
      const Reg top = a_.vector(X86::vsubpd, dividend.*half, bias);
      const Reg ratio = a_.vector(X86::vdivpd, top, a_.vector(X86::vsubpd, divisor.*half, bias));
      quotient.*half =
          a_.vector(X86::vaddpd, a_.vector(X86::vroundpd, ratio, direct_form(Op::ftrunc)->immediate), bias);
    }
    return low_words(a_, quotient);
  }

  Selection& s_;
  Assembler& a_;
  const Instr& instr_;
  uint32_t slice_;
  Operand Slice::*half_;
  bool wide_;
};

}  // namespace

Slice complement(Assembler& a, const Slice& x) {
  if (!x.inverse.is_none()) return {x.inverse};
  return {.low = a.vector(X86::vpxor, x.low, a.ones()), .inverse = x.low};
}

Slice both(Assembler& a, const Slice& x, const Slice& y) {
  if (!y.inverse.is_none()) return {a.vector(X86::vpandn, y.inverse, x.low)};
  if (!x.inverse.is_none()) return {a.vector(X86::vpandn, x.inverse, y.low)};
  return {a.vector(X86::vpand, x.low, y.low)};
}

Slice blend(Assembler& a, const Slice& condition, const Slice& if_true, const Slice& if_false, unsigned bits) {
  if (!condition.inverse.is_none()) return blend(a, {condition.inverse}, if_false, if_true, bits);
  const auto choose = [&](Operand mask, Operand Slice::*half) {
    if (a.is_zeros(if_false.*half)) return a.vector(X86::vpand, mask, if_true.*half);
    if (a.is_zeros(if_true.*half)) return a.vector(X86::vpandn, mask, if_false.*half);
    return a.blend(mask, if_true.*half, if_false.*half);
  };
  if (bits != 64) return {choose(condition.low, &Slice::low)};
  const Slice mask = join_words(a, condition.low, condition.low);
  return {choose(mask.low, &Slice::low), choose(mask.high, &Slice::high)};
}

Slice select_vector_alu(Selection& s, const Instr& alu, uint32_t slice) {
  const auto operand = [&](size_t index) { return s.values.lanes(*alu.operand(index))[slice]; };
  if (alu.op == Op::select || (alu.op == Op::iand && alu.bits == 1)) {
    const std::array operands = {operand(0), operand(1)};
    return alu.op == Op::iand ? both(s.a, operands[0], operands[1])
                              : blend(s.a, operands[0], operands[1], operand(2), alu.bits);
  }
  if (alu.op == Op::inot && alu.bits == 1) return complement(s.a, operand(0));
  if (info(alu.op).signature >= ir::Signature::integer_to_integer) return select_conversion(s, alu, slice);

  Slice result = {VectorAlu(s, alu, slice, &Slice::low).select()};
  if (alu.operand(0)->bits == 64) {
    result.high = s.uniformity.is_uniform(alu) ? result.low : VectorAlu(s, alu, slice, &Slice::high).select();
    if (alu.bits == 1) result = {low_words(s.a, result)};
  }
  return VectorAlu::is_inverted(alu) ? complement(s.a, result) : result;
}

}  // namespace scoria::cpu
