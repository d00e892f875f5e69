#include "fixed_function/formats/conversion.h"

#include <bit>
#include <span>

#include "support/bits.h"

namespace scoria::fixed_function {
namespace {

using ir::Op;

// Minimax fits of the sRGB curve above its straight part, by Remez's exchange, held to 1 at 1. The first is in the
// encoded value, with an error below 2.5e-5. The second is in the linear value's square root, and errs by 0.04/255.
constexpr double to_linear_fit[] = {0x1.cbc000p-11, 0x1.18ff7cp-5, 0x1.003d5ep-1, 0x1.856da4p-1,
                                    -0x1.084e3ep-1, 0x1.3162d8p-2, -0x1.4088b6p-4};
constexpr double to_srgb_fit[] = {-0x1.595240p-5, 0x1.92b19ap+0, -0x1.e0de0cp+0, 0x1.e7f3a0p+1,
                                  -0x1.3552f6p+2, 0x1.a15b3ap+1, -0x1.c8b5aep-1};

constexpr unsigned alpha = 3;
constexpr unsigned fraction_bits = 23;
// Adding this rounds a small float to an integer, and leaves that integer in the sum's low bits.
constexpr float round_bias = 0x1.8p23;
// An unsigned float of 10 or 11 bits is the top of a half float's magnitude.
constexpr unsigned half_magnitude_bits = 15;
// With a shared exponent e, a mantissa counts units of 2^(e - 24).
constexpr unsigned shared_exponent_offset = 27;
constexpr unsigned shared_unit_field = 127 - 24;

Float polynomial(Float x, std::span<const double> coefficients) {
  Float sum = literal_like(x, coefficients.back());
  for (size_t i = coefficients.size() - 1; i-- > 0;) sum = fma(x, sum, coefficients[i]);
  return sum;
}

double largest(unsigned bits) { return static_cast<double>(bit_mask(bits)); }

Float from_half(Int bits) { return resize(Op::f2f, 32, resize(Op::u2u, 16, bits).as<Float>()); }
Int to_half(Op rounding, Float x) { return resize(Op::u2u, 32, x.apply<Int>(rounding, 16)); }

// A channel inside its word.
struct Field {
  Field(const Format& format, const TexelWords& words, Channel channel)
      : word(words[channel.offset / 32]),
        shift(channel.offset % 32),
        bits(channel.bits),
        is_top(shift + bits == 32 || channel.offset + bits == 8U * format.bytes) {}

  Int as_unsigned() const { return is_top ? word >> shift : word >> shift & bit_mask(bits); }
  Int as_signed() const { return signed_shift_right(word << (32 - shift - bits), 32 - bits); }

  // The largest value gives exactly 1. A field below the sign bit needs no shift, as the scale does that exactly.
  Float as_unorm() const {
    // A rounded reciprocal is too coarse to tell 24-bit values apart.
    if (bits > 16) return to_float(as_unsigned()) / largest(bits);
    if (is_top) return to_float(as_unsigned()) * (1 / largest(bits));
    return to_float(word & bit_mask(bits) << shift) * (1 / largest(bits) / (1U << shift));
  }

  Int word;
  unsigned shift;
  unsigned bits;
  bool is_top;  // The word has only zeros above it.
};

Int unpack_channel(Numeric numeric, const Field& field) {
  if (field.bits == 32) return field.word;
  switch (numeric) {
    case Numeric::unorm: return field.as_unorm().as<Int>();
    case Numeric::srgb: return srgb_to_linear(field.as_unorm()).as<Int>();
    case Numeric::snorm: return max(to_float(field.as_signed()) * (1 / largest(field.bits - 1)), -1.0).as<Int>();
    case Numeric::uscaled: return to_float(field.as_unsigned()).as<Int>();
    case Numeric::sscaled: return to_float(field.as_signed()).as<Int>();
    case Numeric::uint: return field.as_unsigned();
    case Numeric::sint: return field.as_signed();
    case Numeric::ufloat: return from_half(field.as_unsigned() << (half_magnitude_bits - field.bits)).as<Int>();
    case Numeric::sfloat: break;
  }
  return from_half(field.word >> field.shift).as<Int>();
}

// A channel's bits, plus a constant that is cheaper to take from the whole word than from each channel.
struct Packed {
  Int value;
  uint32_t excess = 0;
};

// `x` is in [0, 1].
Packed pack_unorm(Float x, unsigned bits) {
  if (bits > 16) return {truncate(round_even(x * largest(bits)))};
  return {fma(x, largest(bits), round_bias).as<Int>(), std::bit_cast<uint32_t>(round_bias)};
}

// Rounds x * scale, after clamping x.
Int pack_signed(Float x, double low, double high, double scale, unsigned bits) {
  const Float number = select(x >= x, x, literal_like(x, 0));  // Only a NaN fails.
  return fma(clamp(number, low, high), scale, round_bias).as<Int>() & bit_mask(bits);
}

// A finite number stays finite, and a NaN stays one. Truncating and then adding half a unit rounds only once.
Int pack_unsigned_float(Float x, unsigned bits) {
  const unsigned dropped = half_magnitude_bits - bits;
  const Int half = to_half(Op::f2f_rtz, max(literal_like(x, 0), x)) & bit_mask(half_magnitude_bits);
  constexpr uint32_t largest_finite = 0x7bff;
  return max(min(half + (1U << (dropped - 1)), largest_finite), half) >> dropped;
}

Packed pack_channel(Numeric numeric, Int value, unsigned bits) {
  if (bits == 32) return {value};
  const auto x = value.as<Float>();
  const uint64_t signed_limit = bit_mask(bits - 1);
  switch (numeric) {
    case Numeric::unorm: return pack_unorm(clamp(x, 0.0, 1.0), bits);
    case Numeric::srgb: return pack_unorm(linear_to_srgb(clamp(x, 0.0, 1.0)), bits);
    case Numeric::snorm: return {pack_signed(x, -1, 1, largest(bits - 1), bits)};
    case Numeric::uscaled: return {truncate(round_even(clamp(x, 0.0, largest(bits))))};
    case Numeric::sscaled: return {pack_signed(x, -1 - largest(bits - 1), largest(bits - 1), 1, bits)};
    case Numeric::uint: return {min(value, bit_mask(bits))};
    case Numeric::sint:
      return {signed_min(signed_max(value, ~signed_limit & UINT32_MAX), signed_limit) & bit_mask(bits)};
    case Numeric::ufloat: return {pack_unsigned_float(x, bits)};
    case Numeric::sfloat: break;
  }
  return {to_half(Op::f2f, x)};
}

Numeric numeric_of(const Format& format, unsigned channel) {
  return format.numeric == Numeric::srgb && channel == alpha ? Numeric::unorm : format.numeric;
}

Texel unpack_shared_exponent(Generator& g, const Format& format, const TexelWords& words) {
  const auto unit = (((words[0] >> shared_exponent_offset) + shared_unit_field) << fraction_bits).as<Float>();
  const auto channel = [&](unsigned i) {
    return (to_float(Field(format, words, format.channels[i]).as_unsigned()) * unit).as<Int>();
  };
  return {channel(0), channel(1), channel(2), g.real(1).as<Int>()};
}

// As in Vulkan's "RGB to Shared Exponent Conversion".
Int pack_shared_exponent(const Format& format, const Texel& texel) {
  const unsigned mantissa_bits = format.channels[0].bits;
  std::array<Float, 3> rgb;
  for (unsigned i = 0; i < rgb.size(); ++i) rgb[i] = clamp(texel[i].as<Float>(), 0.0, largest(mantissa_bits) * 0x1p7);
  // Rounding the greatest mantissa may carry into the exponent.
  const Int greatest = max(max(rgb[0], rgb[1]), rgb[2]).as<Int>() + (1U << (fraction_bits - mantissa_bits));
  const unsigned least_field = shared_unit_field + mantissa_bits - 1;
  const Int exponent = max(greatest >> fraction_bits, least_field) - least_field;
  const auto per_unit = ((literal_like(exponent, 2 * 127 - shared_unit_field) - exponent) << fraction_bits).as<Float>();
  Int word = exponent << shared_exponent_offset;
  for (unsigned i = 0; i < rgb.size(); ++i)
    word = word | truncate(fma(rgb[i], per_unit, 0.5)) << format.channels[i].offset;
  return word;
}

// The widest components, up to a word, that make up a texel.
unsigned component_bytes(uint32_t bytes) { return 1U << std::countr_zero(bytes | 4); }

}  // namespace

Float srgb_to_linear(Float encoded) {
  return select(encoded < 0.04045, encoded * (1 / 12.92), polynomial(encoded, to_linear_fit));
}

Float linear_to_srgb(Float linear) {
  return select(linear < 0.0031308, linear * 12.92, polynomial(unary(Op::fsqrt, linear), to_srgb_fit));
}

Texel unpack(Generator& g, const Format& format, const TexelWords& words) {
  if (format.encoding == Encoding::shared_exponent) return unpack_shared_exponent(g, format, words);
  Texel texel = {g.integer(0), g.integer(0), g.integer(0), format.is_integer() ? g.integer(1) : g.real(1).as<Int>()};
  for (unsigned i = 0; i < texel.size(); ++i) {
    const Channel channel = format.channels[i];
    if (channel.bits != 0) texel[i] = unpack_channel(numeric_of(format, i), Field(format, words, channel));
  }
  return texel;
}

TexelWords pack(Generator& g, const Format& format, const Texel& texel) {
  if (format.encoding == Encoding::shared_exponent) return {pack_shared_exponent(format, texel)};
  TexelWords words = {};
  for (unsigned word = 0; 4 * word < format.bytes; ++word) {
    Packed sum = {g.integer(0)};
    for (unsigned i = 0; i < texel.size(); ++i) {
      const Channel channel = format.channels[i];
      if (channel.bits == 0 || channel.offset / 32 != word) continue;
      const Packed packed = pack_channel(numeric_of(format, i), texel[i], channel.bits);
      sum = {sum.value + (packed.value << channel.offset % 32), sum.excess + (packed.excess << channel.offset % 32)};
    }
    words[word] = sum.value - sum.excess;
  }
  return words;
}

TexelWords load_words(Generator& g, const Range& range, Int offset, uint32_t bytes, ir::Access access) {
  const unsigned size = component_bytes(bytes);
  const std::array<Int, 4> parts = g.load(range, offset, 8 * size, bytes / size, access);
  TexelWords words = {};
  for (unsigned at = 0; at < bytes; at += size) {
    const Int part = resize(Op::u2u, 32, parts[at / size]);
    words[at / 4] = at % 4 == 0 ? part : words[at / 4] | part << 8 * (at % 4);
  }
  return words;
}

void store_words(Generator& g, const Range& range, Int offset, uint32_t bytes, const TexelWords& words) {
  const unsigned size = component_bytes(bytes);
  std::array<Int, 4> parts = {};
  for (unsigned at = 0; at < bytes; at += size)
    parts[at / size] = resize(Op::u2u, 8 * size, words[at / 4] >> 8 * (at % 4));
  g.store(range, offset, std::span(parts).first(bytes / size));
}

}  // namespace scoria::fixed_function
