#include "fixed_function/sampling/filter.h"

#include <algorithm>
#include <span>

#include "fixed_function/packed.h"
#include "support/bits.h"

namespace scoria::fixed_function::sampling {
namespace {

using ir::ImageDimension;

// A texel and the one after it, in one access.
std::array<TexelWords, 2> load_pair(const Texture& t, Int offset) {
  const uint32_t bytes = t.format.bytes;
  const TexelWords both = t.load_sampled(offset, 2 * bytes);
  const Int zero = t.g.integer(0);
  if (bytes == 8) return {{{both[0], both[1], zero, zero}, {both[2], both[3], zero, zero}}};
  if (bytes == 4) return {{{both[0], zero, zero, zero}, {both[1], zero, zero, zero}}};
  return {{{both[0] & bit_mask(8 * bytes), zero, zero, zero}, {both[0] >> 8 * bytes, zero, zero, zero}}};
}

// The right texels mostly follow the left ones in memory. Where some lane's do not, they are loaded again.
Quad<TexelWords> load_quad(const Texture& t, const Footprint& footprint) {
  Generator& g = t.g;
  const uint32_t bytes = t.format.bytes;
  const auto offset = [&](size_t i) { return footprint.places[i].offset; };
  const auto load_one = [&](size_t i) { return t.load_sampled(offset(i), bytes); };
  if (bytes > 8 || !std::has_single_bit(bytes)) return {load_one(0), load_one(1), load_one(2), load_one(3)};

  const std::array<TexelWords, 2> top = load_pair(t, offset(0));
  const std::array<TexelWords, 2> bottom = load_pair(t, offset(2));
  using Column = std::array<TexelWords, 2>;
  using Words = std::array<Int, 8>;
  Column right = {top[1], bottom[1]};
  if (footprint.is_split.value) {
    right = std::bit_cast<Column>(g.branch(
        !footprint.is_split, [&] { return std::bit_cast<Words>(right); },
        [&] {
          return std::bit_cast<Words>(Column{load_one(1), load_one(3)});
        }));
  }
  return {top[0], right[0], bottom[0], right[1]};
}

Bool compare_depth(Generator& g, Comparison comparison, Float reference, Float depth) {
  switch (comparison) {
    case Comparison::less: return reference < depth;
    case Comparison::equal: return reference == depth;
    case Comparison::less_equal: return depth >= reference;
    case Comparison::greater: return depth < reference;
    case Comparison::not_equal: return !(reference == depth);
    case Comparison::greater_equal: return reference >= depth;
    default: return g.boolean(comparison == Comparison::always);
  }
}

// A custom colour is held to what the format could store.
Int border_channel(const Texture& t, unsigned channel) {
  const Float value = t.sampler_float(offsetof(SamplerData, border) + 4 * channel);
  switch (t.format.numeric) {
    case Numeric::unorm:
    case Numeric::srgb: return clamp(value, 0.0, 1.0).as<Int>();
    case Numeric::snorm: return clamp(value, -1.0, 1.0).as<Int>();
    case Numeric::ufloat: return max(value, 0.0).as<Int>();
    default: return value.as<Int>();
  }
}

Texel replace_and_compare(const Texture& t, const Point& point, Texel texel, Bool is_missing) {
  for (unsigned i = 0; i < texel.size() && !t.is(ImageDimension::cube); ++i) {
    if (t.reads_channel(i)) texel[i] = select(is_missing, border_channel(t, i), texel[i]);
  }
  if (t.key.operation.compares) {
    const Bool passes = compare_depth(t.g, t.key.sampler.comparison, point.reference, texel[0].as<Float>());
    texel[0] = select(passes, t.g.real(1), t.g.real(0)).as<Int>();
  }
  return texel;
}

// Three faces meet at a corner, and the fourth texel there is the mean of their three.
Quad<Texel> fill_corners(const Texture& t, Quad<Texel> texels, const Quad<Bool>& is_corner) {
  for (unsigned channel = 0; channel < 4; ++channel) {
    if (!t.reads_channel(channel)) continue;
    Float sum = t.g.real(0);
    for (size_t i = 0; i < texels.size(); ++i)
      sum = sum + select(is_corner[i], t.g.real(0), texels[i][channel].as<Float>());
    const auto mean = (sum / 3.0).as<Int>();
    for (size_t i = 0; i < texels.size(); ++i) texels[i][channel] = select(is_corner[i], mean, texels[i][channel]);
  }
  return texels;
}

// The same for the weights of the top and the bottom row.
std::array<Pair, 2> share_corner_weight(Generator& g, std::array<Pair, 2> weights, const Quad<Bool>& is_corner) {
  const auto mask = [&](size_t i) { return select(is_corner[i], g.integer(0xffffU << i % 2 * 16), g.integer(0)); };
  const std::array corners = {mask(0) | mask(1), mask(2) | mask(3)};
  const Int lost = dot(((weights[0].word() & corners[0]) | (weights[1].word() & corners[1])).as<Pair>(), 1);
  const Pair third = multiply_rounding(twice(lost), (1 << 15) / 3);
  for (size_t row = 0; row < weights.size(); ++row)
    weights[row] = ((weights[row] + third).word() & ~corners[row]).as<Pair>();
  return weights;
}

// The weights of the left and the right texel, for the top and the bottom row.
std::array<Pair, 2> byte_weights(const Texture& t, const Footprint& footprint) {
  const Pair columns =
      (twice(footprint.weight_x).word() ^ 0xffff).as<Pair>() + t.g.integer(whole_weight + 1).as<Pair>();
  const Pair bottom = multiply_rounding(columns, twice(footprint.weight_y << (15 - weight_bits)));
  const std::array weights = {columns - bottom, bottom};
  if (!t.is(ImageDimension::cube)) return weights;
  return t.g.branch(
      !footprint.is_split, [&] { return weights; },
      [&] { return share_corner_weight(t.g, weights, footprint.is_missing); });
}

// One byte of each of two texels.
Pair side_by_side(Int left, Int right, unsigned byte) {
  const Int halves = byte < 2 ? merge_halves(left, right << 16) : merge_halves(left >> 16, right);
  return byte % 2 == 0 ? even_bytes(halves) : odd_bytes(halves);
}

bool is_srgb(const Texture& t, unsigned channel) { return t.format.numeric == Numeric::srgb && channel < 3; }

// A scale at which the straight part of the sRGB curve has a whole slope.
constexpr uint16_t srgb_slope = 9;
constexpr uint16_t srgb_one = 29651;

// From bytes to fractions of srgb_one. What the curve adds to its straight part is a least-squares fit, weighted by the
// size of each encoded step and exact at both ends. It errs by less than 0.0001, and a sixteenth of a step.
Pair decode_srgb(Pair bytes) {
  constexpr uint32_t straight_until = 0x000a000a;
  constexpr int16_t fit[] = {1962, -7050, 16285, 16545, -31};
  const Pair beyond = subtract_bytes_saturating(bytes.word(), straight_until).as<Pair>() * 133;
  Pair sum = multiply_rounding(beyond, fit[0]);
  for (const int16_t coefficient : std::span(fit).subspan(1)) sum = multiply_rounding(sum + coefficient, beyond);
  return sum + bytes * srgb_slope;
}

Texel filter_bytes(const Texture& t, const Footprint& footprint) {
  const Quad<TexelWords> words = load_quad(t, footprint);
  const std::array<Pair, 2> weights = byte_weights(t, footprint);
  Texel result;
  for (unsigned i = 0; i < result.size(); ++i) {
    const auto row = [&](size_t y) {
      const Pair bytes = side_by_side(words[2 * y][0], words[2 * y + 1][0], t.format.channels[i].offset / 8);
      return dot(is_srgb(t, i) ? decode_srgb(bytes) : bytes, weights[y]);
    };
    const Int top = t.reads_channel(i) ? row(0) : t.g.integer(0);
    result[i] = t.reads_channel(i) ? to_float(top + row(1)).as<Int>() : top;
  }
  return result;
}

Texel combine(const Texture& t, Texel first, const Texel& second, Float weight, bool skips_unweighted) {
  const Reduction reduction = t.key.sampler.reduction;
  for (unsigned i = 0; i < first.size(); ++i) {
    if (!t.reads_channel(i)) continue;
    const auto x = first[i].as<Float>();
    const auto y = second[i].as<Float>();
    const Float both = reduction == Reduction::average ? lerp(x, y, weight)
                       : reduction == Reduction::min   ? min(x, y)
                                                       : max(x, y);
    first[i] = (skips_unweighted || reduction != Reduction::average ? select(weight == 0.0, x, both) : both).as<Int>();
  }
  return first;
}

bool can_be_infinite(const Texture& t) {
  return (t.format.numeric == Numeric::sfloat || t.format.numeric == Numeric::ufloat) && !t.key.operation.compares;
}

}  // namespace

Quad<Texel> read_quad(const Texture& t, const Point& point, const Footprint& footprint) {
  Generator& g = t.g;
  Quad<Texel> texels;
  if (t.format.is_compressed()) {
    const Int zero = g.integer(0);
    texels = each_of_quad(g, Texel{zero, zero, zero, zero}, [&](Bool right, Bool bottom) {
      const auto pick = [&](Int Place::*field) {
        const auto in_row = [&](size_t i) {
          return select(right, footprint.places[i + 1].*field, footprint.places[i].*field);
        };
        const Int in_top = in_row(0);
        return select(bottom, in_row(2), in_top);
      };
      const TexelWords block = t.load_sampled(pick(&Place::offset), t.format.bytes);
      return t.decode(block, pick(&Place::number));
    });
  } else {
    std::ranges::transform(load_quad(t, footprint), texels.begin(),
                           [&](const TexelWords& words) { return t.decode(words, {}); });
  }
  for (size_t i = 0; i < texels.size(); ++i)
    texels[i] = replace_and_compare(t, point, texels[i], footprint.is_missing[i]);
  if (!t.is(ImageDimension::cube) || t.format.is_integer()) return texels;
  using Words = std::array<Int, 16>;
  return std::bit_cast<Quad<Texel>>(g.branch(
      !footprint.is_split, [&] { return std::bit_cast<Words>(texels); },
      [&] { return std::bit_cast<Words>(fill_corners(t, texels, footprint.is_missing)); }));
}

Texel filter(const Texture& t, const Point& point, const Footprint& footprint) {
  const SamplerState& sampler = t.key.sampler;
  if (filters_bytes(t)) return filter_bytes(t, footprint);
  if (!has_linear_filter(sampler)) {
    const Place& place = footprint.places[0];
    return replace_and_compare(t, point, t.decode(t.load_sampled(place.offset, t.format.bytes), place.number),
                               footprint.is_missing[0]);
  }
  const Quad<Texel> texels = read_quad(t, point, footprint);
  const bool may_be_nearest = can_be_infinite(t) && sampler.min_filter != sampler.mag_filter;
  const Float weight_x = as_fraction(footprint.weight_x);
  const Texel top = combine(t, texels[0], texels[1], weight_x, may_be_nearest);
  if (t.is(ImageDimension::one)) return top;
  const Texel bottom = combine(t, texels[2], texels[3], weight_x, may_be_nearest);
  return combine(t, top, bottom, as_fraction(footprint.weight_y), may_be_nearest);
}

Texel finish_filtering(const Texture& t, Texel texel) {
  for (unsigned i = 0; i < texel.size() && filters_bytes(t); ++i)
    texel[i] = (texel[i].as<Float>() * (1.0 / whole_weight / (is_srgb(t, i) ? srgb_one : 255))).as<Int>();
  return texel;
}

Texel mix(const Texture& t, const Texel& first, const Texel& second, Float weight) {
  return combine(t, first, second, weight, can_be_infinite(t));
}

}  // namespace scoria::fixed_function::sampling
