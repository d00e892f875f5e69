// The one table of formats: how each lays out its bits. What the driver can do with one follows from that.
#pragma once

#include <vulkan/vulkan_core.h>

#include <array>
#include <cstdint>
#include <span>

namespace scoria::fixed_function {

enum class Numeric : uint8_t { unorm, snorm, uscaled, sscaled, uint, sint, ufloat, sfloat, srgb };

enum class Encoding : uint8_t {
  plain,
  shared_exponent,
  bc1_rgb,
  bc1_rgba,
  bc2,
  bc3,
  bc4,
  bc5,
  bc6h,
  bc7,
  etc2,
  etc2_punch_through,
  eac
};

// Bits of a texel, counted from the lowest of its first byte. An absent channel has none.
struct Channel {
  uint8_t offset = 0;
  uint8_t bits = 0;

  bool operator==(const Channel&) const = default;
};

struct Format {
  VkFormat id = VK_FORMAT_UNDEFINED;
  uint8_t bytes = 0;  // Of a texel, or of a compressed block. 0 for a format with two planes.
  Numeric numeric = Numeric::unorm;
  // Red, green, blue, alpha. Depth or stencil alone is red. A compressed format has the bits that it decodes to.
  std::array<Channel, 4> channels = {};
  Encoding encoding = Encoding::plain;
  // Depth and stencil lie in separate planes, each with a format of one aspect, whose one plane is itself.
  VkFormat depth_plane = VK_FORMAT_UNDEFINED;
  VkFormat stencil_plane = VK_FORMAT_UNDEFINED;

  bool is_compressed() const { return encoding >= Encoding::bc1_rgb; }
  bool is_etc() const { return encoding >= Encoding::etc2; }
  uint32_t block_side() const { return is_compressed() ? 4 : 1; }
  bool is_integer() const { return numeric == Numeric::uint || numeric == Numeric::sint; }
  // Whether its channels lie at the top of 16-bit words, as those of a video's planes do.
  bool is_padded() const {
    return id >= VK_FORMAT_R10X6_UNORM_PACK16 && id <= VK_FORMAT_R12X4G12X4B12X4A12X4_UNORM_4PACK16;
  }
  bool is_scaled() const { return numeric == Numeric::uscaled || numeric == Numeric::sscaled; }
  bool has_depth() const { return depth_plane != VK_FORMAT_UNDEFINED; }
  bool has_stencil() const { return stencil_plane != VK_FORMAT_UNDEFINED; }
  bool is_color() const { return !has_depth() && !has_stencil(); }

  VkImageAspectFlags aspects() const;
  // The format of one aspect. Throws Error if it lacks that.
  const Format& plane(VkImageAspectFlagBits aspect) const;
};

std::span<const Format> all_formats();
// Null if the driver lacks it.
const Format* find_format(VkFormat id);
// Throws Error if it does.
const Format& format_of(VkFormat id);

}  // namespace scoria::fixed_function
