// The formats that only a YCbCr conversion can sample. Each is stored, and read, as planes of ordinary formats.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>

#include "fixed_function/formats/format.h"

namespace scoria::fixed_function {

inline constexpr uint32_t max_planes = 3;

// Green is luma, and blue and red are chroma.
enum class Arrangement : uint8_t {
  rgba,
  gbgr,  // This and the next have one plane, each of whose texels is a pair of pixels.
  bgrg,
  g_br,
  g_b_r,
};

struct PlaneShape {
  const Format* format = nullptr;
  VkExtent2D divisor = {1, 1};  // Of the image's size.
};

// Where a sample finds a channel.
struct ChannelPlace {
  uint8_t plane = 0;
  uint8_t component = 0;
};

struct YcbcrFormat {
  VkFormat id = VK_FORMAT_UNDEFINED;
  uint8_t bits = 0;
  Arrangement arrangement = Arrangement::rgba;
  VkExtent2D chroma_divisor = {1, 1};

  bool has_pairs() const { return arrangement == Arrangement::gbgr || arrangement == Arrangement::bgrg; }
  uint32_t plane_count() const { return has_pairs() ? 1 : sampled_plane_count(); }
  PlaneShape plane(uint32_t index) const { return sampled_plane(has_pairs() ? 1 : index); }

  // A sample sees pairs as two planes in the same bytes: one with a texel for each pixel, and one for each pair.
  uint32_t sampled_plane_count() const;
  PlaneShape sampled_plane(uint32_t index) const;
  // Of red, green, blue and alpha, among the sampled planes. Only `rgba` has an alpha.
  std::array<ChannelPlace, 4> places() const;
};

// Null for any other format.
const YcbcrFormat* find_ycbcr_format(VkFormat id);

}  // namespace scoria::fixed_function
