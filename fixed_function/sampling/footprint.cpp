#include "fixed_function/sampling/footprint.h"

#include <algorithm>

namespace scoria::fixed_function::sampling {
namespace {

using ir::ImageAction;
using ir::ImageDimension;

// Past the edge of any image, normalized or not; and still an integer when multiplied by any image's size.
constexpr double far_away = 32768;

// Brings a coordinate near the image, without changing what it reads.
Float reduce_range(AddressMode mode, Float coordinate) {
  if (mode == AddressMode::repeat) return coordinate - floor(coordinate);
  if (mode == AddressMode::mirrored_repeat) return fma(floor(coordinate * 0.5), -2.0, coordinate);
  return clamp(coordinate, -far_away, far_away);
}

// In texels, such that its floor is the first texel.
Float unnormalize(const Texture& t, const Point& point, Float coordinate, Int size) {
  // A gather at a texel's centre must not fall short by a rounding error, so it rounds to subTexelPrecisionBits.
  const double to_centre = t.is(ImageAction::gather) ? -0.5 + 0x1p-9 : -0.5;
  const Float shift = select(point.is_linear, t.g.real(to_centre), t.g.real(0));
  return t.key.sampler.unnormalized ? coordinate + shift : fma(coordinate, to_float(size), shift);
}

// An index and the next, modulo the period. Without an offset, the first is from -1 up to the period.
std::array<Int, 2> wrap_around(Float index, Int period, bool has_offset) {
  if (has_offset) index = fma(floor((index + 0.5) / to_float(period)), -to_float(period), index);
  const Int first = min(truncate(index), period - 1);
  return {first, min(first + 1, first - (period - 1))};
}

// Vulkan's "Wrapping Operation".
Span wrap(Generator& g, AddressMode mode, Float index, Int size, bool has_offset) {
  Span span = {.is_border = {g.boolean(false), g.boolean(false)}};
  const bool repeats = mode == AddressMode::repeat || mode == AddressMode::mirrored_repeat;
  const Int period = mode == AddressMode::repeat ? size : size + size;
  span.indices = repeats ? wrap_around(index, period, has_offset) : std::array{truncate(index), truncate(index) + 1};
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
Span clamped_span(Generator& g, Float position, Int size, bool may_overhang) {
  const Float inside = clamp(position, 0.0, to_float(size - 1));
  const Int first = truncate(inside);
  return {{first, may_overhang ? first + 1 : min(first + 1, size - 1)},
          {g.boolean(false), g.boolean(false)},
          inside - floor(inside),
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
    const Float position = unnormalize(t, point, point.coordinates[axis], level.width);
    const Int index = truncate(floor(position));
    // A nearest filter stays on its face.
    const Int first = signed_min(signed_max(index, select(point.is_linear, g.integer(~0U), g.integer(0))), last);
    spans[axis] = {{first, first + 1},
                   {g.boolean(false), g.boolean(false)},
                   select(point.is_linear, position - floor(position), g.real(0))};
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
  return format.numeric == Numeric::unorm && !format.is_compressed() && std::ranges::all_of(format.channels, is_byte) &&
         has_linear_filter(sampler) && sampler.reduction == Reduction::average && !t.key.operation.compares &&
         !t.is(ImageAction::gather) && std::ranges::none_of(sampler.address_modes(), has_border);
}

Span find_span(const Texture& t, const Point& point, unsigned axis, Int size) {
  Generator& g = t.g;
  if (!point.coordinates[axis].value) return clamped_span(g, g.real(0), g.integer(1), false);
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

  const Float offset = has_offset ? to_float(point.offset[axis]) : Float();
  const auto moved = [&](Float position) { return has_offset ? position + offset : position; };
  Span span;
  if (mode == AddressMode::clamp_to_edge && !is_gather) {
    // Bytes that weigh nothing may be any, so a pair of them need not stop at the end of its row.
    span = clamped_span(g, moved(unnormalize(t, point, coordinate, size)), size, axis == 0 && filters_bytes(t));
  } else {
    const Float position = unnormalize(t, point, reduce_range(mode, coordinate), size);
    span = wrap(g, mode, moved(floor(position)), size, has_offset);
    span.weight = position - floor(position);
  }
  span.weight = select(point.is_linear, span.weight, g.real(0));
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
