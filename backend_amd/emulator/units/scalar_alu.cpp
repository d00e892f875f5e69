// The scalar ALU. One handler serves both widths wherever zero-extended sources make that possible.
#include <algorithm>
#include <bit>
#include <cstdlib>

#include "backend_amd/emulator/units/lanes.h"
#include "backend_amd/emulator/units/units.h"

SCORIA_BEGIN_AVX2
namespace scoria::amd::emulator {
namespace {

struct Inputs {
  uint64_t a;
  uint64_t b;
  unsigned bits;
  bool& scc;
  const Wave& wave;
  const Step& step;

  int64_t signed_a() const { return static_cast<int32_t>(a); }
  int64_t signed_b() const { return static_cast<int32_t>(b); }
  unsigned shift() const { return b & (bits - 1); }
  uint64_t old_dst() const { return wave.scalar(step.dst); }

  // These set scc, and give the result.
  uint64_t nonzero(uint64_t result) const {
    scc = (result & bit_mask(bits)) != 0;
    return result;
  }
  uint64_t carry(uint64_t result) const {
    scc = result >> 32 != 0;
    return result;
  }
  uint64_t overflow(int64_t result) const {
    scc = result != static_cast<int32_t>(result);
    return result;
  }
  uint64_t first_if(bool condition) const { return (scc = condition) ? a : b; }
};
using In = const Inputs&;

void write(Wave& wave, const Value& dst, uint64_t result) {
  wave.scalars[dst.low.scalar] = static_cast<uint32_t>(result);
  wave.scalars[dst.high.scalar] = result >> 32;
}

template <typename Formula>
void run(Wave& wave, const Step& step) {
  write(wave, step.dst,
        Formula()({wave.scalar(step.src[0]), wave.scalar(step.src[1]), step.parameter, wave.scc, wave, step}));
}

template <typename Formula>
Handler scalar(Formula /*unused*/) {
  return run<Formula>;
}

// The formula combines the source, a, with exec, b.
template <typename Formula>
void run_with_exec(Wave& wave, const Step& step) {
  const Value mask{{.scalar = exec.code}, {.scalar = step.parameter == 64 ? exec_hi.code : Place::sink}};
  const uint64_t old = wave.scalar(mask);
  const uint64_t result = Formula()({wave.scalar(step.src[0]), old, step.parameter, wave.scc, wave, step});
  write(wave, step.dst, old);
  write(wave, mask, result);
}

template <typename Formula>
Handler logic(const OpcodeInfo& op, Formula /*unused*/) {
  return op.has(trait::writes_exec) ? run_with_exec<Formula> : run<Formula>;
}

uint64_t extract_field(In x, bool is_signed) {
  const unsigned width = std::min<unsigned>(x.b >> 16 & 127, x.bits);
  const uint64_t shifted = is_signed ? sign_extend(x.a, x.bits) >> x.shift() : x.a >> x.shift();
  if (width == 0) return x.nonzero(0);
  return x.nonzero(is_signed ? sign_extend(shifted, width) : shifted & bit_mask(width));
}

uint64_t reverse_bits(In x) {
  uint64_t result = 0;
  for (unsigned i = 0; i < x.bits; ++i) result = result << 1 | (x.a >> i & 1);
  return result;
}

int leading_zeros(uint64_t value, unsigned bits) { return value == 0 ? -1 : std::countl_zero(value << (64 - bits)); }
int leading_signs(uint64_t value, unsigned bits) {
  return leading_zeros(sign_extend(value, bits) < 0 ? ~value & bit_mask(bits) : value, bits);
}

template <unsigned shift>
uint64_t shift_and_add(In x) {
  return x.carry((x.a << shift) + x.b);
}

void get_pc(Wave& wave, const Step& step) {
  write(wave, step.dst, reinterpret_cast<uintptr_t>(wave.group->flow->code.data()) + step.origin->offset + 4);
}

}  // namespace

// clang-format off
Handler scalar_alu_handler(Opcode opcode) {
  using enum Opcode;
  const OpcodeInfo& op = info(opcode);
  switch (opcode) {
    case s_mov_b32: case s_mov_b64: case s_movk_i32: return scalar([](In x) { return x.a; });
    case s_cmov_b32: case s_cmov_b64: case s_cmovk_i32: return scalar([](In x) { return x.scc ? x.a : x.old_dst(); });
    case s_cselect_b32: case s_cselect_b64: return scalar([](In x) { return x.scc ? x.a : x.b; });
    case s_getpc_b64: return get_pc;

    case s_add_u32: return scalar([](In x) { return x.carry(x.a + x.b); });
    case s_sub_u32: return scalar([](In x) { return x.carry(x.a - x.b); });
    case s_addc_u32: return scalar([](In x) { return x.carry(x.a + x.b + x.scc); });
    case s_subb_u32: return scalar([](In x) { return x.carry(x.a - x.b - x.scc); });
    case s_add_i32: return scalar([](In x) { return x.overflow(x.signed_a() + x.signed_b()); });
    case s_sub_i32: return scalar([](In x) { return x.overflow(x.signed_a() - x.signed_b()); });
    case s_addk_i32: return scalar([](In x) { return x.overflow(x.signed_a() + static_cast<int32_t>(x.old_dst())); });
    case s_lshl1_add_u32: return scalar([](In x) { return shift_and_add<1>(x); });
    case s_lshl2_add_u32: return scalar([](In x) { return shift_and_add<2>(x); });
    case s_lshl3_add_u32: return scalar([](In x) { return shift_and_add<3>(x); });
    case s_lshl4_add_u32: return scalar([](In x) { return shift_and_add<4>(x); });
    case s_abs_i32: return scalar([](In x) { return x.nonzero(std::abs(x.signed_a())); });
    case s_absdiff_i32: return scalar([](In x) { return x.nonzero(std::abs(sign_extend(x.a - x.b, 32))); });
    case s_mul_i32: return scalar([](In x) { return x.a * x.b; });
    case s_mulk_i32: return scalar([](In x) { return x.a * x.old_dst(); });
    case s_mul_hi_u32: return scalar([](In x) { return x.a * x.b >> 32; });
    case s_mul_hi_i32: return scalar([](In x) { return x.signed_a() * x.signed_b() >> 32; });
    case s_min_i32: return scalar([](In x) { return x.first_if(x.signed_a() < x.signed_b()); });
    case s_min_u32: return scalar([](In x) { return x.first_if(x.a < x.b); });
    case s_max_i32: return scalar([](In x) { return x.first_if(x.signed_a() >= x.signed_b()); });
    case s_max_u32: return scalar([](In x) { return x.first_if(x.a >= x.b); });

    case s_not_b32: case s_not_b64: return scalar([](In x) { return x.nonzero(~x.a); });
    case s_and_b32: case s_and_b64: case s_and_saveexec_b32: case s_and_saveexec_b64:
      return logic(op, [](In x) { return x.nonzero(x.a & x.b); });
    case s_or_b32: case s_or_b64: case s_or_saveexec_b32: case s_or_saveexec_b64:
      return logic(op, [](In x) { return x.nonzero(x.a | x.b); });
    case s_xor_b32: case s_xor_b64: case s_xor_saveexec_b32: case s_xor_saveexec_b64:
      return logic(op, [](In x) { return x.nonzero(x.a ^ x.b); });
    case s_nand_b32: case s_nand_b64: case s_nand_saveexec_b32: case s_nand_saveexec_b64:
      return logic(op, [](In x) { return x.nonzero(~(x.a & x.b)); });
    case s_nor_b32: case s_nor_b64: case s_nor_saveexec_b32: case s_nor_saveexec_b64:
      return logic(op, [](In x) { return x.nonzero(~(x.a | x.b)); });
    case s_xnor_b32: case s_xnor_b64: case s_xnor_saveexec_b32: case s_xnor_saveexec_b64:
      return logic(op, [](In x) { return x.nonzero(~(x.a ^ x.b)); });
    case s_and_not1_b32: case s_and_not1_b64: case s_and_not1_saveexec_b32: case s_and_not1_saveexec_b64:
      return logic(op, [](In x) { return x.nonzero(x.a & ~x.b); });
    case s_or_not1_b32: case s_or_not1_b64: case s_or_not1_saveexec_b32: case s_or_not1_saveexec_b64:
      return logic(op, [](In x) { return x.nonzero(x.a | ~x.b); });
    case s_and_not0_saveexec_b32: case s_and_not0_saveexec_b64:
      return logic(op, [](In x) { return x.nonzero(~x.a & x.b); });
    case s_or_not0_saveexec_b32: case s_or_not0_saveexec_b64:
      return logic(op, [](In x) { return x.nonzero(~x.a | x.b); });

    case s_lshl_b32: case s_lshl_b64: return scalar([](In x) { return x.nonzero(x.a << x.shift()); });
    case s_lshr_b32: case s_lshr_b64: return scalar([](In x) { return x.nonzero(x.a >> x.shift()); });
    case s_ashr_i32: case s_ashr_i64:
      return scalar([](In x) { return x.nonzero(sign_extend(x.a, x.bits) >> x.shift()); });
    case s_bfe_u32: case s_bfe_u64: return scalar([](In x) { return extract_field(x, false); });
    case s_bfe_i32: case s_bfe_i64: return scalar([](In x) { return extract_field(x, true); });
    case s_bfm_b32: case s_bfm_b64: return scalar([](In x) { return bit_mask(x.a & (x.bits - 1)) << x.shift(); });
    case s_bitset0_b32: case s_bitset0_b64:
      return scalar([](In x) { return x.old_dst() & ~(uint64_t{1} << (x.a & (x.bits - 1))); });
    case s_bitset1_b32: case s_bitset1_b64:
      return scalar([](In x) { return x.old_dst() | uint64_t{1} << (x.a & (x.bits - 1)); });
    case s_brev_b32: case s_brev_b64: return scalar([](In x) { return reverse_bits(x); });
    case s_sext_i32_i8: return scalar([](In x) { return sign_extend(x.a, 8); });
    case s_sext_i32_i16: return scalar([](In x) { return sign_extend(x.a, 16); });
    case s_pack_ll_b32_b16: return scalar([](In x) { return (x.a & 0xffff) | x.b << 16; });
    case s_pack_lh_b32_b16: return scalar([](In x) { return (x.a & 0xffff) | (x.b & 0xffff0000); });
    case s_pack_hl_b32_b16: return scalar([](In x) { return x.a >> 16 | x.b << 16; });
    case s_pack_hh_b32_b16: return scalar([](In x) { return x.a >> 16 | (x.b & 0xffff0000); });

    case s_ctz_i32_b32: case s_ctz_i32_b64: return scalar([](In x) { return x.a == 0 ? -1 : std::countr_zero(x.a); });
    case s_clz_i32_u32: return scalar([](In x) { return leading_zeros(x.a, 32); });
    case s_clz_i32_u64: return scalar([](In x) { return leading_zeros(x.a, 64); });
    case s_cls_i32: return scalar([](In x) { return leading_signs(x.a, 32); });
    case s_cls_i32_i64: return scalar([](In x) { return leading_signs(x.a, 64); });
    case s_bcnt0_i32_b32: return scalar([](In x) { return x.nonzero(32 - std::popcount(x.a)); });
    case s_bcnt0_i32_b64: return scalar([](In x) { return x.nonzero(64 - std::popcount(x.a)); });
    case s_bcnt1_i32_b32: case s_bcnt1_i32_b64: return scalar([](In x) { return x.nonzero(std::popcount(x.a)); });
    case s_bitreplicate_b64_b32: return scalar([](In x) { return 3 * _pdep_u64(x.a, 0x5555555555555555); });
    case s_wqm_b32: case s_wqm_b64: return scalar([](In x) { return x.nonzero(whole_quads(x.a)); });
    case s_quadmask_b32: case s_quadmask_b64:
      return scalar([](In x) { return x.nonzero(_pext_u64(whole_quads(x.a), 0x1111111111111111)); });

    case s_cmp_eq_i32: case s_cmp_eq_u32: case s_cmp_eq_u64: case s_cmpk_eq_i32: case s_cmpk_eq_u32:
      return scalar([](In x) { return x.scc = x.a == x.b; });
    case s_cmp_lg_i32: case s_cmp_lg_u32: case s_cmp_lg_u64: case s_cmpk_lg_i32: case s_cmpk_lg_u32:
      return scalar([](In x) { return x.scc = x.a != x.b; });
    case s_cmp_gt_i32: case s_cmpk_gt_i32: return scalar([](In x) { return x.scc = x.signed_a() > x.signed_b(); });
    case s_cmp_ge_i32: case s_cmpk_ge_i32: return scalar([](In x) { return x.scc = x.signed_a() >= x.signed_b(); });
    case s_cmp_lt_i32: case s_cmpk_lt_i32: return scalar([](In x) { return x.scc = x.signed_a() < x.signed_b(); });
    case s_cmp_le_i32: case s_cmpk_le_i32: return scalar([](In x) { return x.scc = x.signed_a() <= x.signed_b(); });
    case s_cmp_gt_u32: case s_cmpk_gt_u32: return scalar([](In x) { return x.scc = x.a > x.b; });
    case s_cmp_ge_u32: case s_cmpk_ge_u32: return scalar([](In x) { return x.scc = x.a >= x.b; });
    case s_cmp_lt_u32: case s_cmpk_lt_u32: return scalar([](In x) { return x.scc = x.a < x.b; });
    case s_cmp_le_u32: case s_cmpk_le_u32: return scalar([](In x) { return x.scc = x.a <= x.b; });
    case s_bitcmp0_b32: return scalar([](In x) { return x.scc = (x.a >> x.b % 32 & 1) == 0; });
    case s_bitcmp1_b32: return scalar([](In x) { return x.scc = (x.a >> x.b % 32 & 1) != 0; });
    case s_bitcmp0_b64: return scalar([](In x) { return x.scc = (x.a >> x.b % 64 & 1) == 0; });
    case s_bitcmp1_b64: return scalar([](In x) { return x.scc = (x.a >> x.b % 64 & 1) != 0; });
    default: return nullptr;
  }
}
// clang-format on

}  // namespace scoria::amd::emulator
SCORIA_END_AVX2
