// Generates the decoding of ETC2 and EAC blocks, as the Khronos Data Format Specification describes them.
#include <span>
#include <vector>

#include "fixed_function/formats/decompress.h"
#include "support/bits.h"

namespace scoria::fixed_function {
namespace {

// For each table, the small and the large step from a base colour.
constexpr uint8_t etc_steps[] = {2, 8, 5, 17, 9, 29, 13, 42, 18, 60, 24, 80, 33, 106, 47, 183};
constexpr uint8_t paint_distances[] = {3, 6, 11, 16, 23, 32, 41, 64};
// For each table, its four steps upwards. Those downwards are their complements.
constexpr uint8_t eac_steps[] = {2, 5,  8, 14, 2, 6,  9, 12, 1, 4,  7, 12, 1, 3, 5, 12, 2, 5, 7, 11, 2, 6,
                                 8, 10, 3, 6,  7, 10, 2, 4,  7, 10, 1, 5,  7, 9, 1, 4,  7, 9, 1, 3,  7, 9,
                                 1, 4,  6, 9,  2, 3,  6, 9,  0, 1,  2, 9,  3, 5, 7, 8,  2, 4, 6, 8};

// An entry of a table that is packed into constants, with `bits` for each.
Int look_up(Generator& g, std::span<const uint8_t> table, unsigned bits, Int index) {
  const unsigned per_word = 32 / bits;
  std::vector<Int> words;
  for (size_t first = 0; first < table.size(); first += per_word) {
    uint32_t word = 0;
    for (unsigned i = 0; i < per_word; ++i) word |= uint32_t{table[first + i]} << i * bits;
    words.push_back(g.integer(word));
  }
  for (unsigned bit = per_word; words.size() > 1; bit *= 2) {
    const Bool is_even = is_zero(index & bit);
    for (size_t i = 0; i < words.size() / 2; ++i) words[i] = select(is_even, words[2 * i], words[2 * i + 1]);
    words.resize(words.size() / 2);
  }
  return words[0] >> (index & (per_word - 1)) * bits & bit_mask(bits);
}

Int swap_bytes(Int word) {
  const Int turned = word << 16 | word >> 16;
  return (turned & 0x00ff00ff) << 8 | (turned >> 8 & 0x00ff00ff);
}

// Repeats a value's top bits until it fills a byte.
Int to_byte(Int value, unsigned bits) { return value << (8 - bits) | value >> (2 * bits - 8); }

Int negate(Int x) { return unary(ir::Op::ineg, x); }

// Sixty-four bits, whose first byte is the highest, and one texel's place among them.
struct Block {
  Block(Int first_word, Int second_word, Int number)
      : high(swap_bytes(first_word)), low(swap_bytes(second_word)), x(number & 3), y(number >> 2), texel(x * 4 + y) {}

  // From one bit down to another in the same half, by the specification's numbers.
  Int bits(unsigned top, unsigned bottom) const {
    return (top >= 32 ? high : low) >> bottom % 32 & bit_mask(top - bottom + 1);
  }
  Int bit(unsigned number) const { return bits(number, number); }

  Int high, low, x, y;
  Int texel;  // They count down the columns.
};

using Rgb = std::array<Int, 3>;  // Bytes, not yet clamped.

class ColorBlock : Block {
 public:
  ColorBlock(Generator& g, const Block& block, bool has_punch_through)
      : Block(block),
        g_(g),
        is_differential_(has_punch_through ? g.boolean(true) : bit(33) != 0),
        is_opaque_(has_punch_through ? bit(33) != 0 : g.boolean(true)),
        index_low_(low >> texel & 1),
        has_high_index_((low >> (texel + 16) & 1) != 0) {}

  // The modes that ETC2 added hide in differences that overflow.
  Rgb color() const {
    const Rgb plain = halves();
    return g_.branch(
        !g_.any(overflows(0) | overflows(1) | overflows(2)), [&] { return plain; },
        [&] {
          return choose(overflows(0), t_mode(), choose(overflows(1), h_mode(), choose(overflows(2), planar(), plain)));
        });
  }

  Bool is_transparent() const {
    const Bool is_planar = overflows(2) & !(overflows(0) | overflows(1));
    return has_high_index_ & is_zero(index_low_) & !(is_opaque_ | is_planar);
  }

 private:
  static Rgb choose(Bool condition, const Rgb& x, const Rgb& y) {
    return {select(condition, x[0], y[0]), select(condition, x[1], y[1]), select(condition, x[2], y[2])};
  }

  // Of a colour with a nibble for each channel, red being the highest.
  static Rgb paint(Int color, Int step) {
    return {(color >> 8 & 15) * 17 + step, (color >> 4 & 15) * 17 + step, (color & 15) * 17 + step};
  }

  Int first_base(unsigned channel) const { return bits(63 - 8 * channel, 59 - 8 * channel); }
  Int second_base(unsigned channel) const {
    return first_base(channel) + signed_shift_right(high << (5 + 8 * channel), 29);
  }
  Bool overflows(unsigned channel) const { return is_differential_ & (second_base(channel) >= 32); }

  // The individual and the differential mode: each half of the block has a base colour and a table.
  Rgb halves() const {
    const Bool is_first = signed_less(select(is_zero(bit(32)), x, y), 2);
    const Int table = select(is_first, bits(39, 37), bits(36, 34));
    const Int size =
        select(is_opaque_ | (index_low_ != 0), look_up(g_, etc_steps, 8, table * 2 + index_low_), g_.integer(0));
    const Int step = select(has_high_index_, negate(size), size);
    const Int nibbles = select(is_first, high >> 4, high);
    Rgb rgb;
    for (unsigned i = 0; i < rgb.size(); ++i) {
      const Int differential = to_byte(select(is_first, first_base(i), second_base(i)), 5);
      rgb[i] = select(is_differential_, differential, (nibbles >> (24 - 8 * i) & 15) * 17) + step;
    }
    return rgb;
  }

  Rgb t_mode() const {
    const Int first = bits(60, 59) << 10 | bits(57, 48);
    const Int distance = look_up(g_, paint_distances, 8, bits(35, 34) << 1 | bit(32)) * index_low_;
    return paint(select(has_high_index_ | (index_low_ != 0), bits(47, 36), first),
                 select(has_high_index_, negate(distance), distance));
  }

  Rgb h_mode() const {
    const Int first = bits(62, 56) << 5 | bits(52, 51) << 3 | bits(49, 47);
    const Int second = bits(46, 35);
    const Int order = select(first >= second, g_.integer(1), g_.integer(0));
    const Int distance = look_up(g_, paint_distances, 8, bit(34) << 2 | bit(32) << 1 | order);
    return paint(select(has_high_index_, second, first), select(is_zero(index_low_), distance, negate(distance)));
  }

  Rgb planar() const {
    const auto channel = [&](unsigned size, Int corner, Int right, Int below) {
      const Int origin = to_byte(corner, size);
      const Int across = x * (to_byte(right, size) - origin);
      return signed_shift_right(across + y * (to_byte(below, size) - origin) + origin * 4 + 2, 2);
    };
    return {channel(6, bits(62, 57), bits(38, 34) << 1 | bit(32), bits(18, 13)),
            channel(7, bit(56) << 6 | bits(54, 49), bits(31, 25), bits(12, 6)),
            channel(6, bit(48) << 5 | bits(44, 43) << 3 | bits(41, 39), bits(24, 19), bits(5, 0))};
  }

  Generator& g_;
  Bool is_differential_;
  Bool is_opaque_;
  Int index_low_;
  Bool has_high_index_;
};

// Clamped to [least, greatest], as a fraction of the greatest.
Float normalize(Int value, int32_t least, int32_t greatest) {
  return fraction(signed_min(signed_max(value, static_cast<uint32_t>(least)), greatest), static_cast<float>(greatest));
}

Texel decode_colors(Generator& g, const Format& format, const Block& bits) {
  const bool has_punch_through = format.encoding == Encoding::etc2_punch_through;
  const ColorBlock block(g, bits, has_punch_through);
  const Rgb rgb = block.color();
  Texel texel = {{{}, {}, {}, g.real(1).as<Int>()}};
  for (size_t i = 0; i < rgb.size(); ++i) {
    const Float encoded = normalize(rgb[i], 0, UINT8_MAX);
    texel[i] = (format.numeric == Numeric::srgb ? srgb_to_linear(encoded) : encoded).as<Int>();
  }
  if (has_punch_through) {
    for (Int& channel : texel) channel = select(block.is_transparent(), g.integer(0), channel);
  }
  return texel;
}

// Three bits for each texel choose a step from the block's table.
Int eac_step(Generator& g, const Block& block) {
  const Int eight_indices = select(signed_less(block.texel, 8), block.high << 8 | block.low >> 24, block.low);
  const Int index = eight_indices >> (~block.texel & 7) * 3;
  const Int upwards = look_up(g, eac_steps, 4, block.bits(51, 48) * 4 + (index & 3));
  return select(is_zero(index & 4), ~upwards, upwards);
}

Int decode_alpha(Generator& g, const Block& block) {
  return normalize(block.bits(63, 56) + eac_step(g, block) * block.bits(55, 52), 0, UINT8_MAX).as<Int>();
}

Int decode_11_bits(Generator& g, const Block& block, bool is_signed) {
  const Int change = eac_step(g, block) * max(block.bits(55, 52) * 8, 1);
  if (!is_signed) return normalize(block.bits(63, 56) * 8 + 4 + change, 0, 2047).as<Int>();
  const Int base = signed_max(signed_shift_right(block.high, 24), static_cast<uint32_t>(-INT8_MAX));
  return normalize(base * 8 + change, -1023, 1023).as<Int>();
}

}  // namespace

Texel decompress_etc(Generator& g, const Format& format, const TexelWords& block, Int number) {
  const auto part = [&](size_t word) { return Block(block[word], block[word + 1], number); };
  if (format.encoding == Encoding::eac) {
    const bool is_signed = format.numeric == Numeric::snorm;
    return {decode_11_bits(g, part(0), is_signed),
            format.bytes == 16 ? decode_11_bits(g, part(2), is_signed) : g.integer(0), g.integer(0),
            g.real(1).as<Int>()};
  }
  if (format.bytes == 8) return decode_colors(g, format, part(0));
  Texel texel = decode_colors(g, format, part(2));
  texel[3] = decode_alpha(g, part(0));
  return texel;
}

}  // namespace scoria::fixed_function
