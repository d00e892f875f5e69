// An image in memory, and Vulkan's texture chapter on it, for one lane in doubles.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <random>
#include <vector>

#include "engine/textures/texture_unit.h"
#include "fixed_function/formats/format.h"
#include "support/bits.h"

namespace scoria::fixed_function::test {

using ir::ImageDimension;
using Color = std::array<double, 4>;
using Triple = std::array<double, 3>;

// Its format is UNORM or sRGB, or has 32-bit floats, and its texels are random, from 0 to 1. Every other byte is 0xff.
class TestImage {
 public:
  TestImage(VkFormat id, std::array<uint32_t, 3> extent, uint32_t level_count, bool is_3d) : format(format_of(id)) {
    constexpr uint32_t gap = 16;
    const uint32_t row_pitch = extent[0] * format.bytes + gap;
    const uint32_t layer_pitch = row_pitch * extent[1] + gap;
    bytes.assign(gap + size_t{level_count} * (layer_pitch * extent[2] + gap), std::byte{0xff});
    for (uint32_t i = 0; i < level_count; ++i) {
      const auto reduced = [&](uint32_t length) { return std::max(length >> i, 1U); };
      levels.push_back({.address = &bytes[gap + size_t{i} * (layer_pitch * extent[2] + gap)],
                        .format = id,
                        .width = reduced(extent[0]),
                        .height = reduced(extent[1]),
                        .layers = is_3d ? reduced(extent[2]) : extent[2],
                        .row_pitch = reduced(extent[0]) * format.bytes + gap,
                        .layer_pitch = layer_pitch});
    }
    std::mt19937 random(extent[0]);
    fill([&] { return random() % 256 / 255.0; });
  }

  template <typename Next>
  void fill(Next next) {
    for (uint32_t level = 0; level < levels.size(); ++level) {
      const Surface& s = levels[level];
      for (uint32_t i = 0; i < s.width * s.height * s.layers; ++i) {
        std::byte* texel = at(level, i % s.width, i / s.width % s.height, i / s.width / s.height);
        for (const Channel channel : format.channels) {
          const double value = next();
          const uint32_t word = channel.bits == 32 ? std::bit_cast<uint32_t>(static_cast<float>(value))
                                                   : std::lround(value * static_cast<double>(bit_mask(channel.bits)));
          std::memcpy(texel + channel.offset / 8, &word, channel.bits / 8);
        }
      }
    }
  }

  std::byte* at(size_t level, size_t x, size_t y, size_t z) const {
    return levels[level].address + x * format.bytes + y * levels[level].row_pitch + z * levels[level].layer_pitch;
  }

  Color texel(size_t level, size_t x, size_t y, size_t z) const {
    Color color = {0, 0, 0, 1};
    for (size_t i = 0; i < color.size(); ++i) {
      const Channel channel = format.channels[i];
      if (channel.bits == 0) continue;
      uint32_t word = 0;
      std::memcpy(&word, at(level, x, y, z) + channel.offset / 8, channel.bits / 8);
      color[i] = channel.bits == 32 ? std::bit_cast<float>(word) : word / static_cast<double>(bit_mask(channel.bits));
      if (format.numeric == Numeric::srgb && i < 3)
        color[i] = color[i] <= 0.04045 ? color[i] / 12.92 : std::pow((color[i] + 0.055) / 1.055, 2.4);
    }
    return color;
  }

  const Format& format;
  std::vector<std::byte> bytes;
  std::vector<Surface> levels;
};

// One lane's operands.
struct Lookup {
  Triple at = {};
  std::array<Triple, 2> gradients = {};
  std::array<int, 3> offset = {};
  double layer = 0;
  double reference = 0;
  double level = 0;  // Or the bias.
  double min_level = 0;
};

class Reference {
 public:
  const TestImage& image;
  ir::ImageOperation operation;
  SamplerState state;
  SamplerData data;
  Lookup lookup;
  // Some choice was within rounding of going the other way.
  bool is_ambiguous = false;

  // Before the swizzle.
  Color sample() {
    const double lod =
        std::min<double>(std::max({unclamped_lod(), double{data.min_lod}, lookup.min_level}), data.max_lod);
    if (state.min_filter != state.mag_filter && lod != 0) note_choice(lod);
    const bool is_linear = (lod > 0 ? state.min_filter : state.mag_filter) == Filter::linear;
    const double level = std::clamp<double>(lod, 0, image.levels.size() - 1);
    std::vector<Tap> taps;
    if (state.mip_filter == MipFilter::nearest) {
      add_taps(taps, floor_of(level + 0.5), is_linear, 1);
    } else {
      const auto first = static_cast<int>(level);
      if (state.reduction != Reduction::average && level != first) note_choice(level - std::round(level));
      add_taps(taps, first, is_linear, 1 - (level - first));
      if (level != first) add_taps(taps, first + 1, is_linear, level - first);
    }
    return reduce(taps);
  }

  // Top left, top right, bottom left, bottom right.
  std::array<Color, 4> gather() {
    std::vector<Tap> taps;
    add_taps(taps, 0, true, 1);
    return {taps[0].color, taps[1].color, taps[2].color, taps[3].color};
  }

  double unclamped_lod() {
    if (operation.action == ir::ImageAction::sample_level) return lookup.level + data.lod_bias;
    double longest = 0;
    for (Triple gradient : lookup.gradients) {
      if (is_cube()) {
        const int face = face_of(lookup.at);
        const Triple p = to_face(face, lookup.at);
        const Triple d = to_face(face, gradient);
        gradient = {(p[2] * d[0] - p[0] * d[2]) / (2 * p[2] * p[2]), (p[2] * d[1] - p[1] * d[2]) / (2 * p[2] * p[2])};
      }
      const Surface& s = image.levels[0];
      longest = std::max(longest, std::hypot(gradient[0] * s.width, gradient[1] * s.height, gradient[2] * s.layers));
    }
    return std::log2(longest) + data.lod_bias + (operation.action == ir::ImageAction::sample_bias ? lookup.level : 0);
  }

 private:
  struct Tap {
    Color color;
    double weight;
  };

  // For each face, the directions of s, t and outwards: "Cube Map Face Selection".
  static constexpr std::array<Triple, 3> face_axes[6] = {
      {{{0, 0, -1}, {0, -1, 0}, {1, 0, 0}}}, {{{0, 0, 1}, {0, -1, 0}, {-1, 0, 0}}},
      {{{1, 0, 0}, {0, 0, 1}, {0, 1, 0}}},   {{{1, 0, 0}, {0, 0, -1}, {0, -1, 0}}},
      {{{1, 0, 0}, {0, -1, 0}, {0, 0, 1}}},  {{{-1, 0, 0}, {0, -1, 0}, {0, 0, -1}}}};

  static Triple to_face(int face, const Triple& v) {
    Triple result;
    std::ranges::transform(face_axes[face], result.begin(),
                           [&](const Triple& a) { return a[0] * v[0] + a[1] * v[1] + a[2] * v[2]; });
    return result;
  }
  static int face_of(const Triple& v) {
    int best = 0;
    for (int face = 1; face < 6; ++face) best = to_face(face, v)[2] >= to_face(best, v)[2] ? face : best;
    return best;
  }

  bool is_cube() const { return operation.dimension == ImageDimension::cube; }
  void note_choice(double distance) { is_ambiguous |= std::abs(distance) < 0.01; }
  int floor_of(double x) {
    note_choice(x - std::round(x));
    return static_cast<int>(std::floor(x));
  }

  // Negative for the border.
  static int wrap(AddressMode mode, int i, int size) {
    const auto modulo = [&](int n) { return (i % n + n) % n; };
    const auto mirror = [](int n) { return n >= 0 ? n : -(1 + n); };
    switch (mode) {
      case AddressMode::repeat: return modulo(size);
      case AddressMode::mirrored_repeat: return size - 1 - mirror(modulo(2 * size) - size);
      case AddressMode::clamp_to_edge: return std::clamp(i, 0, size - 1);
      case AddressMode::clamp_to_border: return i < size ? i : -1;
      default: return std::min(mirror(i), size - 1);
    }
  }

  Color compared(Color color) {
    if (!operation.compares) return color;
    const double reference =
        image.format.numeric == Numeric::unorm ? std::clamp(lookup.reference, 0.0, 1.0) : lookup.reference;
    const unsigned outcome = reference < color[0] ? 0 : reference == color[0] ? 1 : 2;
    return {static_cast<double>(static_cast<unsigned>(state.comparison) >> outcome & 1), 0, 0, 1};
  }

  Color read(int level, std::array<int, 3> i) {
    if (std::ranges::min(i) >= 0) return compared(image.texel(level, i[0], i[1], i[2]));
    Color border = {0, 0, 0, 1};
    for (size_t c = 0; c < border.size(); ++c) {
      if (image.format.channels[c].bits != 0) border[c] = std::bit_cast<float>(data.border[c]);
    }
    return compared(border);
  }

  Color read_cube(int level, int first_layer, int face, int x, int y) {
    const auto size = static_cast<int>(image.levels[level].width);
    const int near_x = std::clamp(x, 0, size - 1);
    const int near_y = std::clamp(y, 0, size - 1);
    if (x != near_x && y != near_y) {
      return reduce({{read_cube(level, first_layer, face, near_x, near_y), 1 / 3.0},
                     {read_cube(level, first_layer, face, x, near_y), 1 / 3.0},
                     {read_cube(level, first_layer, face, near_x, y), 1 / 3.0}});
    }
    Triple centre;
    for (size_t k = 0; k < centre.size(); ++k) {
      centre[k] = face_axes[face][0][k] * (2 * x + 1 - size) + face_axes[face][1][k] * (2 * y + 1 - size) +
                  face_axes[face][2][k] * size;
    }
    face = face_of(centre);
    const Triple p = to_face(face, centre);
    const auto index = [&](double s) { return static_cast<int>((s / p[2] + 1) / 2 * size); };
    return read(level, {index(p[0]), index(p[1]), first_layer + face});
  }

  void add_taps(std::vector<Tap>& taps, int level, bool is_linear, double weight) {
    const Surface& s = image.levels[level];
    const std::array<int, 3> sizes = {static_cast<int>(s.width), static_cast<int>(s.height),
                                      static_cast<int>(s.layers)};
    const int axes = is_cube() ? 2 : static_cast<int>(operation.dimension) + 1;
    const int faces = is_cube() ? 6 : 1;
    const int layer = operation.arrayed ? faces * std::clamp(floor_of(lookup.layer + 0.5), 0, sizes[2] / faces - 1) : 0;
    const int face = face_of(lookup.at);
    Triple at = lookup.at;
    if (is_cube()) {
      const Triple p = to_face(face, at);
      at = {p[0] / p[2] / 2 + 0.5, p[1] / p[2] / 2 + 0.5};
    }
    const bool weights_blend =
        is_linear && state.reduction == Reduction::average && operation.action != ir::ImageAction::gather;
    for (int corner = 0; corner < (is_linear ? 1 << axes : 1); ++corner) {
      std::array<int, 3> i = {0, 0, layer};
      double own_weight = weight;
      for (int k = 0; k < axes; ++k) {
        const double x = at[k] * (state.unnormalized ? 1 : sizes[k]) + lookup.offset[k] - (is_linear ? 0.5 : 0);
        const int side = corner >> k & 1;
        i[k] = (weights_blend ? static_cast<int>(std::floor(x)) : floor_of(x)) + side;
        if (is_linear) own_weight *= 1 - std::abs(x - i[k]);
        if (!is_cube()) i[k] = wrap(state.address_modes()[k], i[k], sizes[k]);
      }
      taps.push_back({is_cube() ? read_cube(level, layer, face, i[0], i[1]) : read(level, i), own_weight});
    }
  }

  Color reduce(const std::vector<Tap>& taps) const {
    Color result = state.reduction == Reduction::average ? Color() : taps[0].color;
    for (const Tap& tap : taps) {
      for (size_t c = 0; c < result.size(); ++c) {
        const auto [least, most] = std::minmax({result[c], tap.color[c]});
        result[c] = state.reduction == Reduction::average ? result[c] + tap.weight * tap.color[c]
                    : state.reduction == Reduction::min   ? least
                                                          : most;
      }
    }
    return result;
  }
};

}  // namespace scoria::fixed_function::test
