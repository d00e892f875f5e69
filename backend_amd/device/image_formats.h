// Vulkan's formats as the hardware's. Those that differ only in the order of their channels are one format there.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <string_view>

namespace scoria::amd {

struct ImageFormat {
  VkFormat id = VK_FORMAT_UNDEFINED;
  uint8_t code = 0;
  uint8_t bytes = 0;          // Of a texel, or of a compressed block.
  std::string_view channels;  // For red, green, blue and alpha: one of the hardware's XYZW, or 0 or 1.
  bool has_integers = false;

  // BC_SWIZZLE, by which the hardware puts a border colour in the format's order.
  uint32_t channel_order() const;
};

// Each is null if there is none.
const ImageFormat* find_image_format(VkFormat id);
const ImageFormat* find_image_format(uint32_t code, uint32_t channel_order);

}  // namespace scoria::amd
