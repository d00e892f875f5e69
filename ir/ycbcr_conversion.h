// How a sample through an immutable sampler makes one colour of several planes.
#pragma once

#include <array>
#include <compare>
#include <cstdint>

namespace scoria::ir {

// These have Vulkan's numbers.
enum class ColorModel : uint8_t { rgb, ycbcr, bt709, bt601, bt2020 };

// A component of a plane's sample, or a constant.
struct ChannelSource {
  static constexpr uint8_t zero = 4;
  static constexpr uint8_t one = 5;

  uint8_t plane = 0;
  uint8_t component = 0;
  uint8_t bits = 0;  // That the format gives it, if the model needs to know.

  auto operator<=>(const ChannelSource&) const = default;  // NOLINT(modernize-use-nullptr)
};

// The default one changes nothing.
struct YcbcrConversion {
  std::array<ChannelSource, 4> sources = {{{0, 0}, {0, 1}, {0, 2}, {0, 3}}};  // Of Cr, Y, Cb and alpha.
  ColorModel model = ColorModel::rgb;
  bool narrow_range = false;
  // Whether the planes after the first have their texels at the even pixels, rather than between two.
  bool cosited_x = false;
  bool cosited_y = false;
  uint32_t plane_stride = 0;  // Bytes from one plane's descriptor to the next.

  auto operator<=>(const YcbcrConversion&) const = default;  // NOLINT(modernize-use-nullptr)
};

}  // namespace scoria::ir
