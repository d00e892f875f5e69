// The vector ALU's integer instructions of up to 32 bits.
#include <algorithm>
#include <cstdlib>

#include "backend_amd/emulator/units/lanes.h"
#include "backend_amd/emulator/units/units.h"

SCORIA_BEGIN_AVX2
namespace scoria::amd::emulator {
namespace {

using W = Words;
using I = Ints;

W min(W a, W b) { return (W)_mm256_min_epu32((__m256i)a, (__m256i)b); }
W max(W a, W b) { return (W)_mm256_max_epu32((__m256i)a, (__m256i)b); }
I min(I a, I b) { return (I)_mm256_min_epi32((__m256i)a, (__m256i)b); }
I max(I a, I b) { return (I)_mm256_max_epi32((__m256i)a, (__m256i)b); }

template <typename Vector>
Vector median(Vector a, Vector b, Vector c) {
  return max(min(a, b), min(max(a, b), c));
}

W unsigned24(W x) { return x & 0xffffff; }
W signed24(W x) { return (W)((I)(x << 8) >> 8); }
W low_bits(W count) { return (splat(1) << (count & 31)) - 1; }

W signed_field(I x, W offset, W width) {
  const W sign = (low_bits(width) + 1) >> 1;
  return (((W)(x >> (I)(offset & 31)) & low_bits(width)) ^ sign) - sign;
}

W align_bits(W high, W low, W shift) { return low >> shift | high << 1 << (31 - shift); }

WithCarry add(W a, W b, I carry) {
  const W sum = a + b - (W)carry;
  return {sum, (sum < a) | (carry & (sum == a))};
}
WithCarry subtract(W a, W b, I borrow) { return {a - b + (W)borrow, (a < b) | (borrow & (a == b))}; }

int32_t leading_zeros(uint32_t x) { return x == 0 ? -1 : std::countl_zero(x); }

// Selectors 8 to 11 spread the sign of an odd byte, 12 gives zeros, and the rest ones.
uint32_t permute_bytes(uint32_t high, uint32_t low, uint32_t selectors) {
  const uint64_t bytes = uint64_t{high} << 32 | low;
  uint32_t result = 0;
  for (unsigned at = 0; at < 32; at += 8) {
    const unsigned s = selectors >> at & 255;
    const uint64_t byte = s < 8 ? bytes >> 8 * s : s < 12 ? -(bytes >> (16 * (s - 8) + 15) & 1) : s == 12 ? 0 : 255;
    result |= static_cast<uint32_t>(byte & 255) << at;
  }
  return result;
}

int64_t sum_of_differences(uint64_t a, uint64_t b, uint32_t c, unsigned width) {
  int64_t sum = c;
  for (unsigned at = 0; at < 32; at += width) {
    sum += std::abs(static_cast<int64_t>((a >> at & bit_mask(width)) - (b >> at & bit_mask(width))));
  }
  return sum;
}

uint32_t wrap(int64_t x) { return static_cast<uint32_t>(x); }
uint32_t saturate_unsigned(int64_t x) { return std::clamp<int64_t>(x, 0, UINT32_MAX); }
int32_t saturate_signed(int64_t x) { return std::clamp<int64_t>(x, INT32_MIN, INT32_MAX); }

// `neg` marks the sources whose bytes are signed.
void dot4(Wave& wave, const Step& step) {
  const Instruction& in = step.origin->instruction;
  const bool is_signed = in.opcode == Opcode::v_dot4_i32_iu8;
  for (uint64_t rest = wave.active(); rest != 0; rest &= rest - 1) {
    const unsigned lane = std::countr_zero(rest);
    const auto byte = [&](unsigned source, unsigned at) -> int64_t {
      const uint32_t bits = wave.lane(step.src[source].low, lane) >> at & 255;
      return (in.neg >> source & 1) != 0 ? sign_extend(bits, 8) : bits;
    };
    int64_t sum = wave.lane(step.src[2].low, lane);
    if (is_signed) sum = sign_extend(sum, 32);
    for (unsigned at = 0; at < 32; at += 8) sum += byte(0, at) * byte(1, at);
    wave.row(step.dst.low)[lane] = !in.clamp ? wrap(sum) : is_signed ? saturate_signed(sum) : saturate_unsigned(sum);
  }
}

template <unsigned first_lane>
void count_lower_lanes(Wave& wave, const Step& step) {
  const Row bits(wave, step.src[0].low);
  const Row addend(wave, step.src[1].low);
  const uint64_t active = wave.active();
  for (unsigned lane = 0; lane < wave.size; lane += 8) {
    const W lower = lane < first_lane ? W{} : lane >= first_lane + 32 ? ~W{} : low_bits(lane_numbers() + lane);
    store_lanes(wave.row(step.dst.low) + lane, count_bits(bits.eight(lane) & lower) + addend.eight(lane),
                active >> lane);
  }
}

I clamp_to_i16(I x) { return min(max(x, I{} - 32768), I{} + 32767); }

}  // namespace

// clang-format off
Handler integer_handler(Opcode opcode) {
  using enum Opcode;
  switch (opcode) {
    case v_mov_b32: case v_cvt_i32_i16: case v_cvt_u32_u16: case v_cvt_f16_f32: case v_cvt_f32_f16:
      return lanewise([](W a) { return a; });
    case v_cndmask_b32: return lanewise([](W a, W b, Condition c) { return choose(c.lanes, b, a); });

    case v_add_nc_u32: case v_add_nc_i32: case v_add_nc_u16: case v_add_nc_i16: case v_pk_add_u16: case v_pk_add_i16:
      return lanewise([](W a, W b) { return a + b; });
    case v_sub_nc_u32: case v_sub_nc_i32: case v_sub_nc_u16: case v_sub_nc_i16: case v_pk_sub_u16: case v_pk_sub_i16:
      return lanewise([](W a, W b) { return a - b; });
    case v_subrev_nc_u32: return lanewise([](W a, W b) { return b - a; });
    case v_add3_u32: return lanewise([](W a, W b, W c) { return a + b + c; });
    case v_add_co_u32: return lanewise([](W a, W b) { return add(a, b, I{}); });
    case v_sub_co_u32: return lanewise([](W a, W b) { return subtract(a, b, I{}); });
    case v_subrev_co_u32: return lanewise([](W a, W b) { return subtract(b, a, I{}); });
    case v_add_co_ci_u32: return lanewise([](W a, W b, Condition c) { return add(a, b, c.lanes); });
    case v_sub_co_ci_u32: return lanewise([](W a, W b, Condition c) { return subtract(a, b, c.lanes); });
    case v_subrev_co_ci_u32: return lanewise([](W a, W b, Condition c) { return subtract(b, a, c.lanes); });

    case v_mul_lo_u32: case v_mul_lo_u16: case v_pk_mul_lo_u16: return lanewise([](W a, W b) { return a * b; });
    case v_mul_hi_u32: return lanewise([](W a, W b) { return unsigned_high(a, b); });
    case v_mul_hi_i32: return lanewise([](W a, W b) { return signed_high(a, b); });
    case v_mul_u32_u24: return lanewise([](W a, W b) { return unsigned24(a) * unsigned24(b); });
    case v_mul_i32_i24: return lanewise([](W a, W b) { return signed24(a) * signed24(b); });
    case v_mul_hi_u32_u24: return lanewise([](W a, W b) { return unsigned_high(unsigned24(a), unsigned24(b)); });
    case v_mul_hi_i32_i24: return lanewise([](W a, W b) { return signed_high(signed24(a), signed24(b)); });
    case v_mad_u32_u24: case v_mad_u32_u16: case v_mad_u16: case v_pk_mad_u16:
      return lanewise([](W a, W b, W c) { return unsigned24(a) * unsigned24(b) + c; });
    case v_mad_i32_i24: case v_mad_i32_i16: case v_mad_i16: case v_pk_mad_i16:
      return lanewise([](W a, W b, W c) { return signed24(a) * signed24(b) + c; });
    case v_dot4_i32_iu8: case v_dot4_u32_u8: return dot4;
    case v_sad_u8: return lanewise([](uint32_t a, uint32_t b, uint32_t c) { return wrap(sum_of_differences(a, b, c, 8)); });
    case v_sad_u16: return lanewise([](uint32_t a, uint32_t b, uint32_t c) { return wrap(sum_of_differences(a, b, c, 16)); });
    case v_sad_u32: return lanewise([](W a, W b, W c) { return max(a, b) - min(a, b) + c; });

    case v_min_u32: case v_min_u16: case v_pk_min_u16: return lanewise([](W a, W b) { return min(a, b); });
    case v_max_u32: case v_max_u16: case v_pk_max_u16: return lanewise([](W a, W b) { return max(a, b); });
    case v_min_i32: case v_min_i16: case v_pk_min_i16: return lanewise([](I a, I b) { return min(a, b); });
    case v_max_i32: case v_max_i16: case v_pk_max_i16: return lanewise([](I a, I b) { return max(a, b); });
    case v_min3_u32: case v_min3_u16: return lanewise([](W a, W b, W c) { return min(min(a, b), c); });
    case v_max3_u32: case v_max3_u16: return lanewise([](W a, W b, W c) { return max(max(a, b), c); });
    case v_med3_u32: case v_med3_u16: return lanewise([](W a, W b, W c) { return median(a, b, c); });
    case v_min3_i32: case v_min3_i16: return lanewise([](I a, I b, I c) { return min(min(a, b), c); });
    case v_max3_i32: case v_max3_i16: return lanewise([](I a, I b, I c) { return max(max(a, b), c); });
    case v_med3_i32: case v_med3_i16: return lanewise([](I a, I b, I c) { return median(a, b, c); });
    case v_maxmin_u32: return lanewise([](W a, W b, W c) { return min(max(a, b), c); });
    case v_minmax_u32: return lanewise([](W a, W b, W c) { return max(min(a, b), c); });
    case v_maxmin_i32: return lanewise([](I a, I b, I c) { return min(max(a, b), c); });
    case v_minmax_i32: return lanewise([](I a, I b, I c) { return max(min(a, b), c); });

    case v_not_b32: case v_not_b16: return lanewise([](W a) { return ~a; });
    case v_and_b32: case v_and_b16: return lanewise([](W a, W b) { return a & b; });
    case v_or_b32: case v_or_b16: return lanewise([](W a, W b) { return a | b; });
    case v_xor_b32: case v_xor_b16: return lanewise([](W a, W b) { return a ^ b; });
    case v_xnor_b32: return lanewise([](W a, W b) { return ~(a ^ b); });
    case v_or3_b32: return lanewise([](W a, W b, W c) { return a | b | c; });
    case v_xor3_b32: return lanewise([](W a, W b, W c) { return a ^ b ^ c; });
    case v_and_or_b32: return lanewise([](W a, W b, W c) { return (a & b) | c; });
    case v_xad_u32: return lanewise([](W a, W b, W c) { return (a ^ b) + c; });
    case v_bfi_b32: return lanewise([](W a, W b, W c) { return (a & b) | (~a & c); });

    case v_lshlrev_b32: return lanewise([](W a, W b) { return b << (a & 31); });
    case v_lshrrev_b32: return lanewise([](W a, W b) { return b >> (a & 31); });
    case v_ashrrev_i32: return lanewise([](I a, I b) { return b >> (a & 31); });
    case v_lshlrev_b16: case v_pk_lshlrev_b16: return lanewise([](W a, W b) { return b << (a & 15); });
    case v_lshrrev_b16: case v_pk_lshrrev_b16: case v_ashrrev_i16: case v_pk_ashrrev_i16:
      return lanewise([](I a, I b) { return b >> (a & 15); });
    case v_lshl_add_u32: return lanewise([](W a, W b, W c) { return (a << (b & 31)) + c; });
    case v_lshl_or_b32: return lanewise([](W a, W b, W c) { return a << (b & 31) | c; });
    case v_add_lshl_u32: return lanewise([](W a, W b, W c) { return (a + b) << (c & 31); });
    case v_alignbit_b32: return lanewise([](W a, W b, W c) { return align_bits(a, b, c & 31); });
    case v_alignbyte_b32: return lanewise([](W a, W b, W c) { return align_bits(a, b, 8 * (c & 3)); });
    case v_bfe_u32: return lanewise([](W a, W b, W c) { return a >> (b & 31) & low_bits(c); });
    case v_bfe_i32: return lanewise([](I a, W b, W c) { return signed_field(a, b, c); });
    case v_bfm_b32: return lanewise([](W a, W b) { return low_bits(a) << (b & 31); });
    case v_bfrev_b32: return lanewise([](W a) { return reverse_bits(a); });
    case v_perm_b32: return lanewise([](uint32_t a, uint32_t b, uint32_t c) { return permute_bytes(a, b, c); });
    case v_cvt_pk_u16_u32: return lanewise([](W a, W b) { return min(a, splat(0xffff)) | min(b, splat(0xffff)) << 16; });
    case v_cvt_pk_i16_i32: return lanewise([](I a, I b) { return ((W)clamp_to_i16(a) & 0xffff) | (W)clamp_to_i16(b) << 16; });

    case v_bcnt_u32_b32: return lanewise([](W a, W b) { return count_bits(a) + b; });
    case v_mbcnt_lo_u32_b32: return count_lower_lanes<0>;
    case v_mbcnt_hi_u32_b32: return count_lower_lanes<32>;
    case v_ctz_i32_b32: return lanewise([](W a) { return count_bits(~a & (a - 1)) | (W)(a == 0); });
    case v_clz_i32_u32: return lanewise([](uint32_t a) { return leading_zeros(a); });
    case v_cls_i32: return lanewise([](int32_t a) { return leading_zeros(a < 0 ? ~a : a); });
    default: return nullptr;
  }
}

Handler saturating_handler(Opcode opcode) {
  using enum Opcode;
  using U = uint32_t;
  switch (opcode) {
    case v_add_nc_u32: return lanewise([](W a, W b) { return a + min(b, ~a); });
    case v_sub_nc_u32: return lanewise([](W a, W b) { return a - min(a, b); });
    case v_subrev_nc_u32: return lanewise([](W a, W b) { return b - min(a, b); });
    case v_add_nc_i32: return lanewise([](int32_t a, int32_t b) { return saturate_signed(int64_t{a} + b); });
    case v_sub_nc_i32: return lanewise([](int32_t a, int32_t b) { return saturate_signed(int64_t{a} - b); });
    case v_mad_u32_u24: case v_mad_u32_u16:
      return lanewise([](U a, U b, U c) { return saturate_unsigned(int64_t{a & 0xffffff} * (b & 0xffffff) + c); });
    case v_mad_i32_i24: case v_mad_i32_i16:
      return lanewise([](U a, U b, int32_t c) { return saturate_signed(sign_extend(a, 24) * sign_extend(b, 24) + c); });
    case v_sad_u8: return lanewise([](U a, U b, U c) { return saturate_unsigned(sum_of_differences(a, b, c, 8)); });
    case v_sad_u16: return lanewise([](U a, U b, U c) { return saturate_unsigned(sum_of_differences(a, b, c, 16)); });
    case v_sad_u32: return lanewise([](U a, U b, U c) { return saturate_unsigned(sum_of_differences(a, b, c, 32)); });
    default: return nullptr;
  }
}
// clang-format on

}  // namespace scoria::amd::emulator
SCORIA_END_AVX2
