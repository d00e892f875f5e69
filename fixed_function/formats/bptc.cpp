#include "fixed_function/formats/bptc.h"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "fixed_function/formats/bptc_tables.h"
#include "support/bits.h"

namespace scoria::fixed_function {
namespace {

using namespace bptc;

uint32_t bits_at(const BptcBlock& block, unsigned offset, unsigned count) {
  const unsigned word = offset / 32;
  const uint64_t pair = block[word % 4] | uint64_t{block[(word + 1) % 4]} << 32;
  return pair >> offset % 32 & bit_mask(count);
}

uint32_t subset_of(const Partition& partition, uint32_t texel) { return partition.subsets >> 2 * texel & 3; }

// The weight of a texel's second endpoint, in 64ths, from indices that begin at `start`.
int32_t read_weight(const BptcBlock& block, unsigned start, unsigned bits, const Partition& partition, uint32_t texel) {
  const unsigned anchors = 1U | 1U << partition.second_anchor | 1U << partition.third_anchor;
  const unsigned offset = start + texel * bits - std::popcount(anchors & bit_mask(texel));
  const uint32_t index = bits_at(block, offset, bits - (anchors >> texel & 1));
  const uint32_t last = bit_mask(bits);
  return static_cast<int32_t>((64 * index + last / 2) / last);
}

int32_t interpolate(int32_t first, int32_t second, int32_t weight) {
  return ((64 - weight) * first + weight * second + 32) >> 6;
}

using Components = std::array<int32_t, no_component>;

Components read_components(const BptcBlock& block, const Bc6hMode& mode) {
  Components components = {};
  unsigned offset = mode.number < 2 ? 2 : 5;
  for (const auto& [component, first, last] : mode.fields) {
    if (component == no_component) break;
    const auto take = [&](unsigned count) {
      return static_cast<int32_t>(bits_at(block, (offset += count) - count, count));
    };
    if (first <= last) {
      components[component] |= take(last - first + 1) << first;
    } else {
      for (int bit = first; bit >= last; --bit) components[component] |= take(1) << bit;
    }
  }
  return components;
}

// Stretches an endpoint to 16 bits.
int32_t unquantize(int32_t value, unsigned bits, bool is_signed) {
  if (bits == 16 || value == 0) return value;
  const int32_t magnitude = std::abs(value);
  const bool is_full = magnitude >= (1 << (bits - is_signed)) - 1;
  const int32_t stretched = is_full ? 0xffff >> is_signed : ((magnitude << 15) + 0x4000) >> (bits - 1);
  return value < 0 ? -stretched : stretched;
}

// Scales it to the range of finite half floats.
uint64_t half_float(int32_t value, bool is_signed) {
  return (value < 0 ? 0x8000 : 0) | (std::abs(value) * 31) >> (is_signed ? 5 : 6);
}

}  // namespace

uint32_t decode_bc7(const BptcBlock& block, uint32_t texel) {
  const unsigned number = std::countr_zero(block[0]);
  if (number >= std::size(bc7_modes)) return 0;
  const Bc7Mode& mode = bc7_modes[number];
  unsigned offset = number + 1;
  const auto skip = [&](unsigned count) { return (offset += count) - count; };
  const auto take = [&](unsigned count) { return bits_at(block, skip(count), count); };

  const uint32_t shape = take(mode.partition);
  const Partition partition =
      mode.subsets == 1 ? Partition() : (mode.subsets == 2 ? two_subsets : three_subsets)[shape];
  const uint32_t rotation = take(mode.rotation);
  const bool swaps_indices = take(mode.index_selection);
  const unsigned endpoints = 2 * mode.subsets;
  const unsigned channels_start = skip(endpoints * (3 * mode.color + mode.alpha));
  const unsigned p_start = skip(endpoints * mode.endpoint_p + mode.subsets * mode.subset_p);

  int32_t color_weight = read_weight(block, skip(16 * mode.index - mode.subsets), mode.index, partition, texel);
  int32_t alpha_weight =
      mode.second_index ? read_weight(block, offset, mode.second_index, partition, texel) : color_weight;
  if (swaps_indices) std::swap(color_weight, alpha_weight);

  const auto endpoint = [&](unsigned channel, unsigned which) {
    const unsigned bits = channel == 3 ? mode.alpha : mode.color;
    if (bits == 0) return 255;
    const unsigned p_bits = mode.endpoint_p + mode.subset_p;
    const uint32_t stored = bits_at(block, channels_start + channel * endpoints * mode.color + which * bits, bits);
    const uint32_t value = stored << p_bits | bits_at(block, p_start + (which >> mode.subset_p), p_bits);
    const uint32_t top = value << (8 - bits - p_bits);
    return static_cast<int32_t>(top | top >> (bits + p_bits));
  };
  const unsigned first = 2 * subset_of(partition, texel);
  std::array<uint8_t, 4> rgba = {};
  for (unsigned i = 0; i < rgba.size(); ++i) {
    rgba[i] = interpolate(endpoint(i, first), endpoint(i, first + 1), i == 3 ? alpha_weight : color_weight);
  }
  if (rotation != 0) std::swap(rgba[3], rgba[rotation - 1]);
  return std::bit_cast<uint32_t>(rgba);
}

uint64_t decode_bc6h(const BptcBlock& block, uint32_t texel, bool is_signed) {
  const uint32_t number = block[0] & (block[0] & 2 ? 31 : 1);
  const Bc6hMode* mode = std::ranges::find(bc6h_modes, number, &Bc6hMode::number);
  if (mode == std::end(bc6h_modes)) return 0;

  const bool has_one_subset = number % 4 == 3;
  const Partition partition = has_one_subset ? Partition() : two_subsets[bits_at(block, 77, 5)];
  const int32_t weight = read_weight(block, has_one_subset ? 65 : 82, has_one_subset ? 4 : 3, partition, texel);
  const Components components = read_components(block, *mode);

  const auto endpoint = [&](unsigned channel, unsigned which) {
    const unsigned bits = mode->endpoint_bits;
    int64_t value = components[3 * which + channel];
    if (which != 0 && mode->other_bits[channel] < bits)
      value = components[channel] + sign_extend(value, mode->other_bits[channel]);
    return unquantize(static_cast<int32_t>(is_signed ? sign_extend(value, bits) : value & bit_mask(bits)), bits,
                      is_signed);
  };
  const unsigned first = 2 * subset_of(partition, texel);
  uint64_t rgb = 0;
  for (unsigned i = 0; i < 3; ++i) {
    rgb |= half_float(interpolate(endpoint(i, first), endpoint(i, first + 1), weight), is_signed) << 16 * i;
  }
  return rgb;
}

}  // namespace scoria::fixed_function
