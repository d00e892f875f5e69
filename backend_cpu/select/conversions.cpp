// Conversions of one slice between widths, and between integers and floats.
#include "backend_cpu/select/lane_moves.h"
#include "backend_cpu/select/selection.h"
#include "support/error.h"

namespace scoria::cpu {
namespace {

using ir::Op;

constexpr int32_t swap_middle_quarters = 0xd8;

Slice to_doubles(Assembler& a, X86 convert, Operand x) {
  const Reg reordered = a.vector(X86::vpermq, x, swap_middle_quarters);
  return {a.vector(convert, reordered), a.vector(convert, high_half(a, reordered))};
}

Slice from_doubles(Assembler& a, X86 convert, const Slice& x) {
  const Reg low = a.vector(convert, x.low);
  return {a.vector(X86::vpermq, a.vector(X86::insert_high, low, a.vector(convert, x.high)), swap_middle_quarters)};
}

Slice resize_integer(Assembler& a, const Slice& x, unsigned from, unsigned to, bool is_signed) {
  Operand word = from == 64 ? low_words(a, x) : x.low;
  if (is_signed && from < 32 && to > from) {
    const int32_t spare = 32 - static_cast<int32_t>(from);
    word = a.vector(X86::vpsrad, a.vector(X86::vpslld, word, spare), spare);
  }
  if (to == 64) return join_words(a, word, is_signed ? a.vector(X86::vpsrad, word, 31) : a.zeros());
  return {to == 32 ? word : a.vector(X86::vpand, word, a.splat(bit_mask(to)))};
}

Slice resize_float(Assembler& a, const Slice& x, unsigned from, unsigned to, bool towards_zero) {
  if (from == 64) return from_doubles(a, X86::vcvtpd2ps, x);
  if (to == 64) return to_doubles(a, X86::vcvtps2pd, x.low);
  if (from == 16) return {a.vector(X86::vcvtph2ps, pack_to_16(a, x.low))};
  return {a.vector(X86::vpmovzxwd, a.vector(X86::vcvtps2ph, x.low, Operand(), towards_zero ? 3 : 0))};
}

bool is_float_conversion(const ir::Instr& instr, unsigned from, unsigned to) {
  return instr.op == Op::f2f && instr.bits == to && instr.operand(0)->bits == from;
}

}  // namespace

Slice select_conversion(Selection& s, const ir::Instr& alu, uint32_t slice) {
  Assembler& a = s.a;
  const Slice x = s.values.lanes(*alu.operand(0))[slice];
  const unsigned from = alu.operand(0)->bits;
  if (const ir::Instr& half = *alu.operand(0);
      is_float_conversion(alu, 16, 32) && is_float_conversion(half, 32, 16) && half.block == alu.block) {
    // Between two operations on halves, a value need not be spread over its lanes and packed again.
    return {
        a.vector(X86::vcvtph2ps, a.vector(X86::vcvtps2ph, s.values.lanes(*half.operand(0))[slice].low, Operand(), 0))};
  }
  switch (alu.op) {
    case Op::u2u:
    case Op::i2i: return from == alu.bits ? x : resize_integer(a, x, from, alu.bits, alu.op == Op::i2i);
    case Op::f2f:
    case Op::f2f_rtz: return from == alu.bits ? x : resize_float(a, x, from, alu.bits, alu.op == Op::f2f_rtz);
    case Op::i2f: return alu.bits == 64 ? to_doubles(a, X86::vcvtdq2pd, x.low) : Slice{a.vector(X86::vcvtdq2ps, x.low)};
    case Op::f2i: return from == 64 ? from_doubles(a, X86::vcvttpd2dq, x) : Slice{a.vector(X86::vcvttps2dq, x.low)};
    case Op::pack_64: return join_words(a, x.low, s.values.lanes(*alu.operand(1))[slice].low);
    case Op::unpack_low: return {low_words(a, x)};
    case Op::unpack_high: return {high_words(a, x)};
    default: fail(ErrorKind::internal, "no vector code for {}", info(alu.op).name);
  }
}

}  // namespace scoria::cpu
