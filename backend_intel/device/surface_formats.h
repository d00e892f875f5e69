// Vulkan's formats as the hardware's SURFACE_FORMAT.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <string_view>

namespace scoria::intel {

struct SurfaceFormat {
  VkFormat id = VK_FORMAT_UNDEFINED;
  uint16_t code = 0;
  uint8_t bytes = 0;  // Of a texel, or of a compressed block.
  // For red, green, blue and alpha: one of the hardware's RGBA, or 0 or 1.
  std::string_view channels = "RGBA";

  // The hardware has it only with red and blue the other way round.
  bool is_swapped() const { return channels[0] == 'B'; }
};

// Each is null if there is none.
const SurfaceFormat* find_surface_format(VkFormat id);
const SurfaceFormat* find_surface_format(uint32_t code, bool is_swapped);

}  // namespace scoria::intel
