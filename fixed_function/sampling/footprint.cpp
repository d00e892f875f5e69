#include "fixed_function/sampling/footprint.h"

#include <algorithm>

namespace scoria::fixed_function::sampling {
namespace {

using ir::ImageAction;
using ir::ImageDimension;

bool repeats(AddressMode mode) { return mode == AddressMode::repeat || mode == AddressMode::mirrored_repeat; }

// Brings a coordinate into the first period, if it has one.
Float reduce_range(AddressMode mode, Float coordinate) {
  if (mode == AddressMode::repeat) return coordinate - floor(coordinate);
  return mode == AddressMode::mirrored_repeat ? fma(floor(coordinate * 0.5), -2.0, coordinate) : coordinate;
}

// In units of a weight, from the centre of texel 0 for a linear filter, and from its edge for a nearest one.
Float unnormalize(const Texture& t, const Point& point, Float coordinate, Int size) {
  // Rounding lets a texel's centre give that texel alone. A gather, where it shows most, rounds as hardware does.
  const double rounding = t.is(ImageAction::gather) ? whole_weight >> 9 : 0.5;
  const Float shift = select(point.is_linear, t.g.real(rounding - 0.5 * whole_weight), t.g.real(0));
  return t.key.sampler.unnormalized ? fma(coordinate, whole_weight, shift)
                                    : fma(coordinate, to_float(size) * whole_weight, shift);
}

// Truncating would put a linear filter one weight off before the centre of texel 0.
Int round_down(const Texture& t, Float position) {
  return truncate(has_linear_filter(t.key.sampler) ? floor(position) : position);
}

Int weight_at(const Point& point, Int position) {
  return select(point.is_linear, position & (whole_weight - 1), literal_like(position, 0));
}

// An index and the next, modulo the period. Without an offset, the first is from -1 up to the period.
std::array<Int, 2> wrap_around(Int index, Int period, bool has_offset) {
  if (has_offset) index = index - truncate(floor((to_float(index) + 0.5) / to_float(period))) * period;
  const Int first = min(index, period - 1);
  return {first, min(first + 1, first + 1 - period)};
}

// Vulkan's "Wrapping Operation".
Span wrap(Generator& g, AddressMode mode, Int index, Int size, bool has_offset) {
  Span span = {.is_border = {g.boolean(false), g.boolean(false)}};
  const Int period = mode == AddressMode::repeat ? size : size + size;
  span.indices = repeats(mode) ? wrap_around(index, period, has_offset) : std::array{index, index + 1};
  for (size_t side = 0; side < span.indices.size(); ++side) {
    Int& i = span.indices[side];
    switch (mode) {
      case AddressMode::repeat: continue;
      case AddressMode::mirrored_repeat: i = min(i, period - 1 - i); continue;
      case AddressMode::clamp_to_edge: i = signed_max(i, 0); break;
      case AddressMode::clamp_to_border: span.is_border[side] = i >= size; break;
      case AddressMode::mirror_clamp_to_edge: i = i ^ sign_mask(i); break;
    }
    i = min(i, size - 1);
  }
  return span;
}

// Beyond the centre of an edge texel, a filter gives what it does at that centre.
Span clamped_span(Generator& g, const Point& point, Int position, Int size, bool may_overhang) {
  const Int inside = min(signed_max(position, 0), (size - 1) << weight_bits);
  const Int first = inside >> weight_bits;
  return {{first, may_overhang ? first + 1 : min(first + 1, size - 1)},
          {g.boolean(false), g.boolean(false)},
          weight_at(point, inside),
          may_overhang};
}

Footprint footprint_of(const Texture& t, const Level& level, const Span& x, const Span& y, Int layer) {
  Footprint footprint = {.weight_x = x.weight, .weight_y = y.weight};
  for (size_t i = 0; i < footprint.places.size(); ++i) {
    footprint.places[i] = t.locate(level, x.indices[i % 2], y.indices[i / 2], layer);
    footprint.is_missing[i] = x.is_border[i % 2] | y.is_border[i / 2];
  }
  return footprint;
}

// A texel that may be one step off its face. The direction of a point just over the edge leads to the next face.
Place cross_seam(const Texture& t, const Point& point, const Level& level, Int x, Int y) {
  constexpr double just_over = 1 + 0x1p-20;
  const Float size = to_float(level.width);
  const auto centre = [&](Int i) { return clamp(fma(to_float(i) + 0.5, 2.0 / size, -1.0), -just_over, just_over); };
  const Float s = centre(x);
  const Vector direction = point.face.direction(s, centre(y));
  const CubeFace face = CubeFace::of(direction);
  const std::array<Float, 2> on_face = face_coordinates(face.to_face(direction));
  const auto index = [&](Float coordinate) { return min(truncate(coordinate * size), level.width - 1); };
  const Int new_x = index(on_face[0]);
  const Int new_y = index(on_face[1]);
  return t.locate(level, new_x, new_y, point.layer + face.index());
}

Footprint cube_footprint(const Texture& t, const Point& point, const Level& level) {
  Generator& g = t.g;
  const Int last = level.width - 1;
  std::array<Span, 2> spans;
  for (size_t axis = 0; axis < spans.size(); ++axis) {
    const Int position = round_down(t, unnormalize(t, point, point.coordinates[axis], level.width));
    const Int index = signed_shift_right(position, weight_bits);
    // A nearest filter stays on its face.
    const Int first = signed_min(signed_max(index, select(point.is_linear, g.integer(~0U), g.integer(0))), last);
    spans[axis] = {{first, first + 1}, {g.boolean(false), g.boolean(false)}, weight_at(point, position)};
  }
  const Span& x = spans[0];
  const Span& y = spans[1];
  Footprint footprint = footprint_of(t, level, x, y, point.layer + point.face.index());
  footprint.is_split = g.any(max(x.indices[0], y.indices[0]) >= last);

  using Fields = std::array<Int, 8>;
  const auto across_seams = [&] {
    return std::bit_cast<Fields>(each_of_quad(g, std::array{g.integer(0), g.integer(0)}, [&](Bool right, Bool bottom) {
      const Int column = select(right, x.indices[1], x.indices[0]);
      const Place place = cross_seam(t, point, level, column, select(bottom, y.indices[1], y.indices[0]));
      return std::array{place.offset, place.number};
    }));
  };
  footprint.places = std::bit_cast<Quad<Place>>(g.branch(
      !footprint.is_split, [&] { return std::bit_cast<Fields>(footprint.places); }, across_seams));
  for (size_t i = 0; i < footprint.is_missing.size(); ++i)
    footprint.is_missing[i] = min(x.indices[i % 2], y.indices[i / 2]) >= level.width;
  return footprint;
}

}  // namespace

bool filters_bytes(const Texture& t) {
  const Format& format = t.format;
  const SamplerState& sampler = t.key.sampler;
  const auto is_byte = [](Channel channel) {
    return channel.bits == 0 || (channel.bits == 8 && channel.offset % 8 == 0);
  };
  const auto has_border = [](AddressMode mode) { return mode == AddressMode::clamp_to_border; };
  return (format.numeric == Numeric::unorm || format.numeric == Numeric::srgb) && !format.is_compressed() &&
         std::ranges::all_of(format.channels, is_byte) && has_linear_filter(sampler) &&
         sampler.reduction == Reduction::average && !t.key.operation.compares && !t.is(ImageAction::gather) &&
         std::ranges::none_of(sampler.address_modes(), has_border);
}

Span find_span(const Texture& t, const Point& point, unsigned axis, Int size) {
  Generator& g = t.g;
  if (!point.coordinates[axis].value) return clamped_span(g, point, g.integer(0), g.integer(1), false);
  const SamplerState& sampler = t.key.sampler;
  const bool has_offset = t.key.operation.has_offset;
  const bool is_gather = t.is(ImageAction::gather);
  AddressMode mode = sampler.address_modes()[axis];
  Float coordinate = point.coordinates[axis];

  // A linear filter is symmetric, so the coordinate can be mirrored in place of the texels, which then stay in order.
  const bool mirrors = mode == AddressMode::mirrored_repeat || mode == AddressMode::mirror_clamp_to_edge;
  if (mirrors && sampler.min_filter == Filter::linear && sampler.mag_filter == Filter::linear && !is_gather &&
      !has_offset) {
    coordinate =
        abs(mode == AddressMode::mirrored_repeat ? fma(round_even(coordinate * 0.5), -2.0, coordinate) : coordinate);
    mode = AddressMode::clamp_to_edge;
  }

  // Past the edge of any image, with room for an offset.
  constexpr double far_away = 1 << 30;
  const Float exact = unnormalize(t, point, reduce_range(mode, coordinate), size);
  const Float bounded = repeats(mode) ? exact : clamp(exact, -far_away, far_away);
  Int position =
      mode == AddressMode::clamp_to_edge && !has_offset && !is_gather ? truncate(bounded) : round_down(t, bounded);
  if (has_offset) position = position + (point.offset[axis] << weight_bits);
  // Bytes that weigh nothing may be any, so a pair of them need not stop at the end of its row.
  if (mode == AddressMode::clamp_to_edge && !is_gather)
    return clamped_span(g, point, position, size, axis == 0 && filters_bytes(t));
  Span span = wrap(g, mode, signed_shift_right(position, weight_bits), size, has_offset);
  span.weight = weight_at(point, position);
  return span;
}

Footprint find_footprint(const Texture& t, const Point& point, const Level& level, Int layer) {
  if (t.is(ImageDimension::cube)) {
    if (has_linear_filter(t.key.sampler)) return cube_footprint(t, point, level);
    layer = layer + point.face.index();
  }
  const Span x = find_span(t, point, 0, level.width);
  Footprint footprint = footprint_of(t, level, x, find_span(t, point, 1, level.height), layer);
  if (!x.is_always_adjacent) footprint.is_split = t.g.any(x.indices[1] != x.indices[0] + 1);
  return footprint;
}

}  // namespace scoria::fixed_function::sampling
