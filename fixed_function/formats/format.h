// The one table of formats: how each lays out its bits, and what the driver can do with it.
#pragma once

#include <vulkan/vulkan_core.h>

#include <array>
#include <cstdint>

namespace scoria::fixed_function {

enum class Numeric : uint8_t { unorm, snorm, uscaled, sscaled, uint, sint, ufloat, sfloat, srgb };

enum class Encoding : uint8_t { plain, shared_exponent, bc1_rgb, bc1_rgba, bc2, bc3, bc4, bc5, bc6h, bc7 };

// Bits of a texel, counted from the lowest of its first byte. An absent channel has none.
struct Channel {
  uint8_t offset = 0;
  uint8_t bits = 0;
};

struct Format {
  VkFormat id = VK_FORMAT_UNDEFINED;
  uint8_t bytes = 0;  // Of a texel, or of a compressed block. 0 for a format with two planes.
  Numeric numeric = Numeric::unorm;
  std::array<Channel, 4> channels = {};  // Red, green, blue, alpha. Depth or stencil alone is red.
  Encoding encoding = Encoding::plain;
  // Depth and stencil lie in separate planes, each with a format of one aspect.
  VkFormat depth_plane = VK_FORMAT_UNDEFINED;
  VkFormat stencil_plane = VK_FORMAT_UNDEFINED;

  bool is_compressed() const { return encoding >= Encoding::bc1_rgb; }
  uint32_t block_side() const { return is_compressed() ? 4 : 1; }
  bool is_integer() const { return numeric == Numeric::uint || numeric == Numeric::sint; }
};

// Null if the driver lacks it.
const Format* find_format(VkFormat id);
// Throws Error if it does.
const Format& format_of(VkFormat id);

}  // namespace scoria::fixed_function
