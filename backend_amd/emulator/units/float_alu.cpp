// The vector ALU's f32 instructions. The f16 ones share them: f32 has bits enough that rounding twice does no harm to a
// sum, product, quotient or root.
#include <algorithm>
#include <cmath>

#include "backend_amd/emulator/units/lanes.h"
#include "backend_amd/emulator/units/units.h"
#include "codegen/vectors/floats.h"

SCORIA_BEGIN_AVX2
namespace scoria::amd::emulator {
namespace {

using F = Floats;
using W = Words;
using I = Ints;

// A NaN loses, and -0 is less than +0.
F min(F a, F b) { return choose(is_nan(b), a, choose(a == b, (F)((W)a | (W)b), (F)_mm256_min_ps(a, b))); }
F max(F a, F b) { return choose(is_nan(b), a, choose(a == b, (F)((W)a & (W)b), (F)_mm256_max_ps(a, b))); }
F median(F a, F b, F c) {
  return choose(is_nan(a) | is_nan(b) | is_nan(c), min(min(a, b), c), max(min(a, b), min(max(a, b), c)));
}

F fraction(F x, float below_one) { return _mm256_min_ps(splat_float(below_one), x - floor(x)); }
I has_zero(F a, F b) { return (a == 0) | (b == 0); }

W pack(W low, W high) { return (low & 0xffff) | high << 16; }
W to_unorm16(F x) { return to_range(round_even(x * 65535), 0, 65535); }
W to_snorm16(F x) { return to_range(round_even(x * 32767), -32767, 32767); }

// The sum is exact or far from a tie in a double. Rounding it to odd then leaves the last rounding, to f16, correct.
float fma_for_half(float a, float b, float c) {
  const double exact = static_cast<double>(a) * b + c;
  const auto nearest = static_cast<float>(exact);
  if (nearest == exact || std::isnan(exact)) return nearest;
  return std::bit_cast<float>((std::bit_cast<uint32_t>(nearest) - (std::abs(nearest) > std::abs(exact))) | 1);
}

// A denormal is scaled up first. Zero, infinity and NaN are their own mantissa, with an exponent of 0.
I is_ordinary(F x) { return (x != 0) & (abs(x) < INFINITY); }
I is_denormal(F x) { return abs(x) < 0x1p-126F; }
W normalized(F x) { return (W)choose(is_denormal(x), x * 0x1p32F, x); }
F mantissa(F x) { return choose(is_ordinary(x), (F)((normalized(x) & 0x807fffff) | 0x3f000000), x); }
I exponent(F x) { return ((I)(normalized(x) >> 23 & 255) - 126 - (is_denormal(x) & 32)) & is_ordinary(x); }

float scale(float x, int32_t power) {
  return static_cast<float>(x *
                            std::bit_cast<double>(static_cast<uint64_t>(std::clamp(power, -400, 400) + 1023) << 52));
}

// The first of z, y and x that has the greatest magnitude picks the face.
F by_face(F x, F y, F z, F on_x, F on_y, F on_z) {
  return choose((abs(z) >= abs(x)) & (abs(z) >= abs(y)), on_z, choose(abs(y) >= abs(x), on_y, on_x));
}
F face(F axis, float positive) { return choose(axis < 0, splat_float(positive + 1), splat_float(positive)); }

W insert_byte(W byte, W index, W into) { return (into & ~(splat(255) << 8 * (index & 3))) | byte << 8 * (index & 3); }

double clamp_to_unit(double x) { return x > 0 ? std::min(x, 1.0) : 0; }

}  // namespace

// clang-format off
Handler float_handler(Opcode opcode) {
  using enum Opcode;
  switch (opcode) {
    case v_add_f32: case v_add_f16: case v_pk_add_f16: return lanewise([](F a, F b) { return a + b; });
    case v_sub_f32: case v_sub_f16: return lanewise([](F a, F b) { return a - b; });
    case v_subrev_f32: case v_subrev_f16: return lanewise([](F a, F b) { return b - a; });
    case v_mul_f32: case v_mul_f16: case v_pk_mul_f16: return lanewise([](F a, F b) { return a * b; });
    case v_mul_dx9_zero_f32: return lanewise([](F a, F b) { return choose(has_zero(a, b), F{}, a * b); });
    case v_fma_f32: case v_fmac_f32: case v_fmaak_f32: case v_fmamk_f32:
    case v_fma_mix_f32: case v_fma_mixlo_f16: case v_fma_mixhi_f16:
    case v_interp_p10_f32: case v_interp_p2_f32: case v_interp_p10_f16_f32: case v_interp_p2_f16_f32:
      return lanewise([](F a, F b, F c) { return fma(a, b, c); });
    case v_fma_dx9_zero_f32: case v_fmac_dx9_zero_f32:
      return lanewise([](F a, F b, F c) { return choose(has_zero(a, b), c, fma(a, b, c)); });
    case v_fma_f16: case v_fmac_f16: case v_fmaak_f16: case v_fmamk_f16: case v_pk_fma_f16:
      return lanewise([](float a, float b, float c) { return fma_for_half(a, b, c); });

    case v_min_f32: case v_min_f16: case v_pk_min_f16: return lanewise([](F a, F b) { return min(a, b); });
    case v_max_f32: case v_max_f16: case v_pk_max_f16: return lanewise([](F a, F b) { return max(a, b); });
    case v_min3_f32: case v_min3_f16: return lanewise([](F a, F b, F c) { return min(min(a, b), c); });
    case v_max3_f32: case v_max3_f16: return lanewise([](F a, F b, F c) { return max(max(a, b), c); });
    case v_med3_f32: case v_med3_f16: return lanewise([](F a, F b, F c) { return median(a, b, c); });
    case v_maxmin_f32: case v_maxmin_f16: return lanewise([](F a, F b, F c) { return min(max(a, b), c); });
    case v_minmax_f32: case v_minmax_f16: return lanewise([](F a, F b, F c) { return max(min(a, b), c); });

    case v_floor_f32: case v_floor_f16: return lanewise([](F a) { return floor(a); });
    case v_ceil_f32: case v_ceil_f16: return lanewise([](F a) { return -floor(-a); });
    case v_trunc_f32: case v_trunc_f16: return lanewise([](F a) { return (F)_mm256_round_ps(a, _MM_FROUND_TO_ZERO); });
    case v_rndne_f32: case v_rndne_f16: return lanewise([](F a) { return round_even(a); });
    case v_fract_f32: return lanewise([](F a) { return fraction(a, 1 - 0x1p-24F); });
    case v_fract_f16: return lanewise([](F a) { return fraction(a, 1 - 0x1p-11F); });
    case v_frexp_mant_f32: case v_frexp_mant_f16: return lanewise([](F a) { return mantissa(a); });
    case v_frexp_exp_i32_f32: case v_frexp_exp_i16_f16: return lanewise([](F a) { return exponent(a); });
    case v_ldexp_f32: case v_ldexp_f16: return lanewise([](float a, int32_t b) { return scale(a, b); });

    // These flush f32 denormals in any mode.
    case v_rcp_f32: case v_rcp_iflag_f32: case v_rcp_f16: return lanewise([](F a) { return flush(1 / flush(a)); });
    case v_sqrt_f32: case v_sqrt_f16: return lanewise([](F a) { return (F)_mm256_sqrt_ps(flush(a)); });
    case v_rsq_f32: case v_rsq_f16: return lanewise([](F a) { return reciprocal_root(flush(a)); });
    case v_exp_f32: case v_exp_f16: return lanewise([](F a) { return flush(exp2(a)); });
    case v_log_f32: case v_log_f16: return lanewise([](F a) { return log2(flush(a)); });

    case v_sin_f32: case v_sin_f16: return lanewise([](F a) { return sine(a); });
    case v_cos_f32: case v_cos_f16: return lanewise([](F a) { return cosine(a); });

    case v_cvt_f32_i32: case v_cvt_f16_i16: case v_cvt_f16_u16: return lanewise([](I a) { return to_floats(a); });
    case v_cvt_f32_u32: return lanewise([](W a) { return from_unsigned(a); });
    case v_cvt_f32_ubyte0: return lanewise([](I a) { return to_floats(a & 255); });
    case v_cvt_f32_ubyte1: return lanewise([](I a) { return to_floats(a >> 8 & 255); });
    case v_cvt_f32_ubyte2: return lanewise([](I a) { return to_floats(a >> 16 & 255); });
    case v_cvt_f32_ubyte3: return lanewise([](I a) { return to_floats(a >> 24 & 255); });
    case v_cvt_off_f32_i4: return lanewise([](W a) { return to_floats((I)(a << 28) >> 28) / 16; });
    case v_cvt_i32_f32: return lanewise([](F a) { return to_signed(a); });
    case v_cvt_u32_f32: return lanewise([](F a) { return to_unsigned(a); });
    case v_cvt_floor_i32_f32: return lanewise([](F a) { return to_signed(floor(a)); });
    case v_cvt_nearest_i32_f32: return lanewise([](F a) { return to_signed(floor(a + 0.5F)); });
    case v_cvt_i16_f16: return lanewise([](F a) { return to_range(a, -32768, 32767); });
    case v_cvt_u16_f16: return lanewise([](F a) { return to_range(a, 0, 65535); });
    case v_pack_b32_f16: return lanewise([](F a, F b) { return pack(to_half(a), to_half(b)); });
    case v_cvt_pk_rtz_f16_f32:
      return lanewise([](F a, F b) { return pack(to_half<_MM_FROUND_TO_ZERO>(a), to_half<_MM_FROUND_TO_ZERO>(b)); });
    case v_cvt_pk_i16_f32:
      return lanewise([](F a, F b) { return pack(to_range(a, -32768, 32767), to_range(b, -32768, 32767)); });
    case v_cvt_pk_u16_f32: return lanewise([](F a, F b) { return pack(to_range(a, 0, 65535), to_range(b, 0, 65535)); });
    case v_cvt_pk_norm_i16_f32: case v_cvt_pk_norm_i16_f16:
      return lanewise([](F a, F b) { return pack(to_snorm16(a), to_snorm16(b)); });
    case v_cvt_pk_norm_u16_f32: case v_cvt_pk_norm_u16_f16:
      return lanewise([](F a, F b) { return pack(to_unorm16(a), to_unorm16(b)); });
    case v_cvt_pk_u8_f32: return lanewise([](F a, W b, W c) { return insert_byte(to_range(a, 0, 255), b, c); });

    case v_cubeid_f32: return lanewise([](F x, F y, F z) { return by_face(x, y, z, face(x, 0), face(y, 2), face(z, 4)); });
    case v_cubema_f32: return lanewise([](F x, F y, F z) { return 2 * by_face(x, y, z, x, y, z); });
    case v_cubesc_f32:
      return lanewise([](F x, F y, F z) { return by_face(x, y, z, choose(x < 0, z, -z), x, choose(z < 0, -x, x)); });
    case v_cubetc_f32: return lanewise([](F x, F y, F z) { return by_face(x, y, z, -y, choose(y < 0, -z, z), -y); });
    default: return nullptr;
  }
}

Handler helper_handler(Helper helper) {
  switch (helper) {
    case Helper::widen_f16: return lanewise([](W a, W at) { return from_half(a >> at); });
    case Helper::narrow_f16: return lanewise([](F a) { return to_half(a); });
    case Helper::flush_f16: return lanewise([](F a) { return flush(from_half(to_half(a)), 0x1p-14F); });
    case Helper::flush_f32: return lanewise([](F a) { return flush(a); });
    case Helper::flush_f64: return lanewise([](double a) { return std::abs(a) < 0x1p-1022 ? a * 0 : a; });
    case Helper::clamp_f32: return lanewise([](F a) { return clamp(a, 0, 1); });
    case Helper::clamp_f64: return lanewise([](double a) { return clamp_to_unit(a); });
    case Helper::change_sign: return lanewise([](W a, W kept, W flipped) { return (a & kept) ^ flipped; });
    case Helper::insert_half:
      return lanewise([](W half, W into, W at) { return (into & ~(splat(0xffff) << at)) | (half & 0xffff) << at; });
  }
  return nullptr;
}
// clang-format on

}  // namespace scoria::amd::emulator
SCORIA_END_AVX2
