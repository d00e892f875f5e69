// The formulas are those of the specification's chapter "Advanced Blend Operations".
#include "fixed_function/stages/advanced_blend.h"

#include <algorithm>

#include "support/bits.h"

namespace scoria::fixed_function {
namespace {

constexpr unsigned alpha = 3;

using Rgb = std::array<Float, 3>;

template <typename Channel>
Rgb each(Channel channel) {
  const Float red = channel(0);
  const Float green = channel(1);
  return {red, green, channel(2)};
}

Float least(const Rgb& c) { return min(min(c[0], c[1]), c[2]); }
Float greatest(const Rgb& c) { return max(max(c[0], c[1]), c[2]); }
Float luminosity(const Rgb& c) { return fma(c[2], 0.11, fma(c[1], 0.59, c[0] * 0.30)); }

// `base` with the luminosity of `model`, and then drawn towards grey until it lies in [0, 1].
Rgb with_luminosity(const Rgb& base, const Rgb& model) {
  const Float wanted = luminosity(model);
  const Float change = wanted - luminosity(base);
  const Rgb moved = each([&](unsigned i) { return base[i] + change; });
  const Float grey = luminosity(moved);
  const Float low = least(moved);
  const Float high = greatest(moved);
  return each([&](unsigned i) {
    const Float raised = select(low < 0.0, grey + (moved[i] - grey) * grey / (grey - low), moved[i]);
    const Float spread = (raised - grey) * (1.0 - grey);
    return select(1.0 - high < 0.0, grey + spread / (high - grey), raised);
  });
}

Rgb with_saturation(const Rgb& base, const Rgb& model) {
  const Float low = least(base);
  const Float own = greatest(base) - low;
  const Float high = greatest(model);
  const Float wanted = high - least(model);
  return each([&](unsigned i) { return select(own == 0.0, own, (base[i] - low) * wanted / own); });
}

Float hard_light(Float light, Float base) {
  const Float unlit = 1.0 - light;
  const Float screened = 1.0 - unlit * (1.0 - base) * 2.0;
  return select(0.5 - light < 0.0, screened, light * base * 2.0);
}

Float soft_light(Float s, Float d) {
  const Float darker = d * (1.0 - d);
  const Float in_shadow = d * fma(fma(d, 16.0, -12.0), d, 3.0);
  const Float in_light = unary(ir::Op::fsqrt, d) - d;
  const Float lighter = select(0.25 - d < 0.0, in_light, in_shadow);
  const Float change = select(0.5 - s < 0.0, lighter, darker);
  return fma(fma(s, 2.0, -1.0), change, d);
}

// min(1, x / y), and 1 unless y is positive.
Float limited_ratio(Float x, Float y) {
  const Float ratio = min(x / y, 1.0);
  return select(-y < 0.0, ratio, literal_like(x, 1.0));
}
Float dodge(Float s, Float d) { return limited_ratio(d, 1.0 - s); }
Float burn(Float s, Float d) { return 1.0 - limited_ratio(1.0 - d, s); }

Float vivid_light(Float s, Float d) {
  const Float burnt = burn(s * 2.0, d);
  const Float dodged = limited_ratio(d, (1.0 - s) * 2.0);
  return select(s < 0.5, burnt, dodged);
}

Float pin_light(Float s, Float d) {
  const Float floor = fma(s, 2.0, -1.0);
  const Float below = min(s * 2.0, d);
  const Float above = max(floor, 0.0);
  return select(d < floor, above, below);
}

// The sum is taken to the attachment's precision. Otherwise a stored 0.75, which is 191 / 255, would fall short of 1
// beside 0.25, and the result would jump to 0.
Float hard_mix(Generator& g, const Format& format, Float s, Float d, unsigned channel) {
  const unsigned bits = format.channels[channel].bits;
  const double half_step = format.numeric == Numeric::unorm && bits != 0 ? 0.5 / bit_mask(bits) : 0;
  const Float zero = g.real(0);
  const Float one = g.real(1);
  return select(s + d < 1 - half_step, zero, one);
}

// The colour where source and destination overlap, for the operations that take each channel alone.
Float mix_channel(Generator& g, VkBlendOp op, Float s, Float d) {
  const Float zero = g.real(0);
  const Float one = g.real(1);
  switch (op) {
    case VK_BLEND_OP_SRC_EXT:
    case VK_BLEND_OP_SRC_OVER_EXT:
    case VK_BLEND_OP_SRC_IN_EXT:
    case VK_BLEND_OP_SRC_ATOP_EXT: return s;
    case VK_BLEND_OP_MULTIPLY_EXT: return s * d;
    case VK_BLEND_OP_SCREEN_EXT: return fma(s, 1.0 - d, d);
    case VK_BLEND_OP_OVERLAY_EXT: return hard_light(d, s);
    case VK_BLEND_OP_DARKEN_EXT: return min(s, d);
    case VK_BLEND_OP_LIGHTEN_EXT: return max(s, d);
    case VK_BLEND_OP_COLORDODGE_EXT: return select(zero < d, dodge(s, d), zero);
    case VK_BLEND_OP_COLORBURN_EXT: return select(d < one, burn(s, d), one);
    case VK_BLEND_OP_HARDLIGHT_EXT: return hard_light(s, d);
    case VK_BLEND_OP_SOFTLIGHT_EXT: return soft_light(s, d);
    case VK_BLEND_OP_DIFFERENCE_EXT: return abs(d - s);
    case VK_BLEND_OP_EXCLUSION_EXT: return fma(s, fma(d, -2.0, one), d);
    case VK_BLEND_OP_INVERT_EXT: return 1.0 - d;
    case VK_BLEND_OP_INVERT_RGB_EXT: return s * (1.0 - d);
    case VK_BLEND_OP_LINEARDODGE_EXT: return min(s + d, one);
    case VK_BLEND_OP_LINEARBURN_EXT: return max(s + d - one, zero);
    case VK_BLEND_OP_VIVIDLIGHT_EXT: return vivid_light(s, d);
    case VK_BLEND_OP_LINEARLIGHT_EXT: return clamp(fma(s, 2.0, d) - one, zero, one);
    case VK_BLEND_OP_PINLIGHT_EXT: return pin_light(s, d);
    default: return d;
  }
}

Rgb mix(Generator& g, const ColorState& state, const Rgb& s, const Rgb& d) {
  const VkBlendOp op = state.color.op;
  switch (op) {
    case VK_BLEND_OP_HARDMIX_EXT:
      return each([&](unsigned i) { return hard_mix(g, format_of(state.format), s[i], d[i], i); });
    case VK_BLEND_OP_HSL_HUE_EXT: return with_luminosity(with_saturation(s, d), d);
    case VK_BLEND_OP_HSL_SATURATION_EXT: return with_luminosity(with_saturation(d, s), d);
    case VK_BLEND_OP_HSL_COLOR_EXT: return with_luminosity(s, d);
    case VK_BLEND_OP_HSL_LUMINOSITY_EXT: return with_luminosity(d, s);
    default: return each([&](unsigned i) { return mix_channel(g, op, s[i], d[i]); });
  }
}

// Which parts of a pixel stay: that under both colours, under the source alone, and under the destination alone.
std::array<bool, 3> kept_parts(VkBlendOp op) {
  switch (op) {
    case VK_BLEND_OP_ZERO_EXT: return {false, false, false};
    case VK_BLEND_OP_SRC_EXT:
    case VK_BLEND_OP_DST_ATOP_EXT: return {true, true, false};
    case VK_BLEND_OP_DST_EXT:
    case VK_BLEND_OP_SRC_ATOP_EXT:
    case VK_BLEND_OP_INVERT_EXT:
    case VK_BLEND_OP_INVERT_RGB_EXT: return {true, false, true};
    case VK_BLEND_OP_SRC_IN_EXT:
    case VK_BLEND_OP_DST_IN_EXT: return {true, false, false};
    case VK_BLEND_OP_SRC_OUT_EXT: return {false, true, false};
    case VK_BLEND_OP_DST_OUT_EXT: return {false, false, true};
    case VK_BLEND_OP_XOR_EXT: return {false, true, true};
    default: return {true, true, true};
  }
}

// The areas of those parts, from the two alphas.
std::array<Float, 3> areas(VkBlendOverlapEXT overlap, Float s, Float d) {
  switch (overlap) {
    case VK_BLEND_OVERLAP_CONJOINT_EXT: return {min(s, d), max(s - d, 0.0), max(d - s, 0.0)};
    case VK_BLEND_OVERLAP_DISJOINT_EXT: return {max(s + d - 1.0, 0.0), min(s, 1.0 - d), min(d, 1.0 - s)};
    default: return {s * d, s * (1.0 - d), d * (1.0 - s)};
  }
}

Rgb straight(const Rgba& color, bool is_premultiplied) {
  const Bool is_clear = color[alpha] == 0.0;
  return each([&](unsigned i) {
    return is_premultiplied ? select(is_clear, color[alpha], color[i] / color[alpha]) : color[i];
  });
}

Rgba premultiplied(Rgba color, bool is_premultiplied) {
  for (unsigned i = 0; i < alpha && !is_premultiplied; ++i) color[i] = color[i] * color[alpha];
  return color;
}

Rgba compose(Generator& g, const ColorState& state, const Rgba& source, const Rgba& destination) {
  const Rgb s = straight(source, state.advanced.source_is_premultiplied != 0);
  const Rgb d = straight(destination, state.advanced.destination_is_premultiplied != 0);
  const std::array<Rgb, 3> colors = {mix(g, state, s, d), s, d};
  const std::array<Float, 3> area = areas(state.advanced.overlap, source[alpha], destination[alpha]);
  const std::array<bool, 3> is_kept = kept_parts(state.color.op);
  Rgba sum = {g.real(0), g.real(0), g.real(0), g.real(0)};
  for (size_t part = 0; part < colors.size(); ++part) {
    if (!is_kept[part]) continue;
    for (unsigned i = 0; i < alpha; ++i) sum[i] = fma(colors[part][i], area[part], sum[i]);
    sum[alpha] = sum[alpha] + area[part];
  }
  return sum;
}

// The operations from PLUS on, which take premultiplied colours.
Float add_channel(VkBlendOp op, const Rgba& s, const Rgba& d, unsigned i) {
  switch (op) {
    case VK_BLEND_OP_PLUS_EXT: return s[i] + d[i];
    case VK_BLEND_OP_PLUS_CLAMPED_EXT: return min(s[i] + d[i], 1.0);
    case VK_BLEND_OP_PLUS_CLAMPED_ALPHA_EXT: {
      const Float opacity = min(s[alpha] + d[alpha], 1.0);
      return min(s[i] + d[i], opacity);
    }
    case VK_BLEND_OP_PLUS_DARKER_EXT: {
      const Float opacity = s[alpha] + d[alpha];
      const Float excess = max(opacity - 1.0, 0.0);
      return max(s[i] + d[i] - excess, 0.0);
    }
    case VK_BLEND_OP_MINUS_EXT: return d[i] - s[i];
    case VK_BLEND_OP_MINUS_CLAMPED_EXT: return max(d[i] - s[i], 0.0);
    case VK_BLEND_OP_CONTRAST_EXT: {
      if (i == alpha) return d[alpha];
      const Float middle = d[alpha] * 0.5;
      const Float gain = fma(s[i], 2.0, -s[alpha]);
      return fma(d[i] - middle, gain, middle);
    }
    case VK_BLEND_OP_INVERT_OVG_EXT: return lerp(d[i], i == alpha ? literal_like(d[i], 1.0) : 1.0 - d[i], s[alpha]);
    default: return i == static_cast<unsigned>(op - VK_BLEND_OP_RED_EXT) ? s[i] : d[i];
  }
}

}  // namespace

Rgba blend_advanced(Generator& g, const ColorState& state, const Rgba& source, const Rgba& destination) {
  const bool stays_premultiplied = state.advanced.destination_is_premultiplied != 0;
  Rgba result;
  if (state.color.op < VK_BLEND_OP_PLUS_EXT) {
    result = compose(g, state, source, destination);
  } else {
    const Rgba s = premultiplied(source, state.advanced.source_is_premultiplied != 0);
    const Rgba d = premultiplied(destination, stays_premultiplied);
    for (unsigned i = 0; i < result.size(); ++i) result[i] = add_channel(state.color.op, s, d, i);
  }
  if (!stays_premultiplied) std::ranges::copy(straight(result, true), result.begin());
  return result;
}

}  // namespace scoria::fixed_function
