// Generates the decoding of compressed blocks, as the Khronos Data Format Specification describes them. BC1 to BC5
// are decoded in whole vectors, with one rounding. BC6H and BC7 call a decoder of the host's for each lane.
#include "fixed_function/formats/decompress.h"

#include <bit>

#include "fixed_function/formats/bptc.h"
#include "ir/host_call.h"

namespace scoria::fixed_function {
namespace {

// Two R5G6B5 endpoints, and two bits for each texel. Only BC1 has the mode of three colours and black.
Texel decode_colors(Generator& g, const Format& format, Int endpoints, Int indices, Int number) {
  const Int first = endpoints & 0xffff;
  const Int second = endpoints >> 16;
  // For each index, a nibble for each endpoint's weight in sixths.
  Int weights = g.integer(0x42'24'60'06);
  if (format.bytes == 8) weights = select(second < first, weights, g.integer(0x00'33'60'06));
  const Int pair = weights >> ((indices >> number * 2 & 3) * 8);

  // With green moved to the upper half, each channel has room to be multiplied.
  const auto spread = [](Int color) { return (color | color << 16) & 0x07e0f81f; };
  const Int sum = spread(first) * (pair & 15) + spread(second) * (pair >> 4 & 15);
  Texel texel = {fraction(sum >> 11 & 0xff, 6 * 31).as<Int>(), fraction(sum >> 21, 6 * 63).as<Int>(),
                 fraction(sum & 0xff, 6 * 31).as<Int>(), g.real(1).as<Int>()};
  if (format.numeric == Numeric::srgb) {
    for (size_t i = 0; i < 3; ++i) texel[i] = srgb_to_linear(texel[i].as<Float>()).as<Int>();
  }
  if (format.encoding == Encoding::bc1_rgba) texel[3] = select(is_zero(pair & 0xff), g.integer(0), texel[3]);
  return texel;
}

// Two 8-bit endpoints, and three bits for each texel. Indices divide the range in seven, or else in five and name its
// extremes. Both count in 35ths here.
Int decode_channel(Generator& g, Int low, Int high, Int number, bool is_signed) {
  const int32_t greatest = is_signed ? 127 : 255;
  const int32_t least = is_signed ? -greatest : 0;
  const auto integer = [&](int32_t value) { return g.integer(static_cast<uint32_t>(value)); };
  Int first = is_signed ? signed_shift_right(low << 24, 24) : low & 0xff;
  Int second = is_signed ? signed_shift_right(low << 16, 24) : low >> 8 & 0xff;
  const Bool has_sevenths = signed_less(second, first);
  if (is_signed) {
    first = signed_max(first, integer(least));
    second = signed_max(second, integer(least));
  }

  const Int eight_indices = select(signed_less(number, 8), low >> 16 | high << 16, high >> 8);
  const Int index = eight_indices >> (number & 7) * 3 & 7;
  const Int between = (index - 1) * select(has_sevenths, g.integer(5), g.integer(7));
  const Int weight = select(signed_less(index, 2), index * 35, between);
  const Int extreme = select(index == 6, integer(35 * least), integer(35 * greatest));
  const Int value = select(has_sevenths | signed_less(index, 6), first * 35 + (second - first) * weight, extreme);
  return fraction(value, 35.0F * static_cast<float>(greatest)).as<Int>();
}

// Filters read each texel several times, so a thread remembers what it has decoded. Blocks are known by their bits, and
// so none can go stale.
class DecodedTexels {
 public:
  uint64_t get(const BptcBlock& block, uint32_t number, Encoding encoding, bool is_signed) {
    constexpr uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    const auto [low, high] = std::bit_cast<std::array<uint64_t, 2>>(block);
    Entry& entry = entries_[(low * golden_ratio + high) * golden_ratio >> (64 - entry_bits)];
    const Identity identity = {low, high, encoding, is_signed};
    if (entry.identity != identity) {
      entry.identity = identity;
      entry.known = 0;
    }
    if (!(entry.known >> number & 1)) {
      entry.texels[number] =
          encoding == Encoding::bc7 ? decode_bc7(block, number) : decode_bc6h(block, number, is_signed);
      entry.known |= 1U << number;
    }
    return entry.texels[number];
  }

 private:
  static constexpr unsigned entry_bits = 8;

  struct Identity {
    uint64_t low;
    uint64_t high;
    Encoding encoding;
    bool is_signed;

    bool operator==(const Identity&) const = default;
  };

  struct Entry {
    Identity identity;
    uint32_t known;  // A bit for each texel.
    std::array<uint64_t, 16> texels;
  };

  std::array<Entry, 1 << entry_bits> entries_ = {};
};

// The words are the block and the texel's number. The result is two words.
void decode_lanes(uint64_t lanes, uint64_t encoding, uint64_t is_signed, uint32_t* rows) noexcept {
  thread_local DecodedTexels decoded;
  for (size_t lane = 0; lane < lanes; ++lane) {
    if (rows[lane] == 0) continue;
    const auto word = [&](size_t i) -> uint32_t& { return rows[(1 + i) * lanes + lane]; };
    const BptcBlock block = {word(0), word(1), word(2), word(3)};
    const uint64_t texel = decoded.get(block, word(4) % 16, static_cast<Encoding>(encoding), is_signed != 0);
    word(0) = static_cast<uint32_t>(texel);
    word(1) = texel >> 32;
  }
}

// Routines are never stored, so they may hold an address.
Texel decode_on_host(Generator& g, const Format& format, const TexelWords& block, Int number) {
  constexpr ir::HostFunction function = decode_lanes;
  const std::array operands = {g.integer(reinterpret_cast<uintptr_t>(function), 64),
                               g.integer(g.lanes(), 64),
                               g.integer(static_cast<uint64_t>(format.encoding), 64),
                               g.integer(format.numeric == Numeric::sfloat, 64),
                               block[0],
                               block[1],
                               block[2],
                               block[3],
                               number};
  const TexelWords words = g.components(g.builder().emit(ir::Op::call_host, 32, Generator::values_of(operands), {}, 2));
  if (format.encoding == Encoding::bc6h) return unpack(g, format_of(VK_FORMAT_R16G16B16_SFLOAT), words);
  return unpack(g, format_of(format.numeric == Numeric::srgb ? VK_FORMAT_R8G8B8A8_SRGB : VK_FORMAT_R8G8B8A8_UNORM),
                words);
}

}  // namespace

Texel decompress(Generator& g, const Format& format, const TexelWords& block, Int number) {
  if (format.is_etc()) return decompress_etc(g, format, block, number);
  const auto channel = [&](size_t word) {
    return decode_channel(g, block[word], block[word + 1], number, format.numeric == Numeric::snorm);
  };
  const auto colors_with = [&](Int alpha) {
    Texel texel = decode_colors(g, format, block[2], block[3], number);
    texel[3] = alpha;
    return texel;
  };
  switch (format.encoding) {
    case Encoding::bc1_rgb:
    case Encoding::bc1_rgba: return decode_colors(g, format, block[0], block[1], number);
    case Encoding::bc2:
      return colors_with(
          fraction(select(signed_less(number, 8), block[0], block[1]) >> (number & 7) * 4 & 15, 15).as<Int>());
    case Encoding::bc3: return colors_with(channel(0));
    case Encoding::bc4: return {channel(0), g.integer(0), g.integer(0), g.real(1).as<Int>()};
    case Encoding::bc5: return {channel(0), channel(2), g.integer(0), g.real(1).as<Int>()};
    default: return decode_on_host(g, format, block, number);
  }
}

}  // namespace scoria::fixed_function
