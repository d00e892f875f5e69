// From float coordinates to the texels that a filter reads: address modes, offsets, and the seams of cubes.
// Whatever the coordinates, NaNs too, each texel is one of the view's.
#pragma once

#include <bit>

#include "fixed_function/sampling/cube.h"
#include "fixed_function/sampling/texture.h"

namespace scoria::fixed_function::sampling {

// What is to be filtered. Members that do not apply have no value.
struct Point {
  Vector coordinates;  // In a cube, on the face.
  std::array<Int, 3> offset;
  Int layer;  // In a cube, that of the first face.
  CubeFace face;
  Float major;  // How far the direction goes towards the face.
  Float reference;
  Bool is_linear;  // Whether the filter is. It is a constant unless the sampler has two.
};

// Positions in texels, and so weights, have this many fraction bits.
inline constexpr unsigned weight_bits = 14;
inline constexpr uint32_t whole_weight = 1 << weight_bits;
inline Float as_fraction(Int weight) { return to_float(weight) * (1.0 / whole_weight); }

// The two texels on either side of a coordinate. A nearest filter takes the first.
struct Span {
  std::array<Int, 2> indices;
  std::array<Bool, 2> is_border;
  Int weight;  // Of the second.
  bool is_always_adjacent = false;
};

// Along axis 0, 1 or 2.
Span find_span(const Texture& t, const Point& point, unsigned axis, Int size);

// Top left, top right, bottom left, bottom right.
template <typename T>
using Quad = std::array<T, 4>;

struct Footprint {
  Quad<Place> places;
  // A border texel, or the fourth at a cube's corner. Its place is that of some other texel.
  Quad<Bool> is_missing;
  Int weight_x;  // Of the right, and of the bottom.
  Int weight_y;
  // Whether in some lane the right texels do not follow the left ones; in a cube, whether one is off its face. It has
  // no value if that cannot be.
  Bool is_split;
};

// `layer` is the point's own, or a slice of a 3D image.
Footprint find_footprint(const Texture& t, const Point& point, const Level& level, Int layer);

// Whether the filter works on bytes, in integers.
bool filters_bytes(const Texture& t);
inline bool has_linear_filter(const SamplerState& sampler) {
  return sampler.min_filter == Filter::linear || sampler.mag_filter == Filter::linear;
}

// `make(is_right, is_bottom)` for each of the four, by a loop: for code that is too long to have four times.
template <size_t Size, typename Make>
Quad<std::array<Int, Size>> each_of_quad(Generator& g, const std::array<Int, Size>& blank, Make make) {
  using Results = Quad<std::array<Int, Size>>;
  using Flat = std::array<Int, 4 * Size>;
  const auto shift_in = [&](Int counter, const Flat& state) {
    const auto so_far = std::bit_cast<Results>(state);
    return std::bit_cast<Flat>(Results{so_far[1], so_far[2], so_far[3], make((counter & 1) != 0, counter >= 2)});
  };
  return std::bit_cast<Results>(
      fold(g, g.integer(4), std::bit_cast<Flat>(Results{blank, blank, blank, blank}), shift_in));
}

}  // namespace scoria::fixed_function::sampling
