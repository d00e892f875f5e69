// Texels in memory: one level of one plane of an image, or a buffer seen as one. Every image is linear.
#pragma once

#include <vulkan/vulkan_core.h>

#include <array>
#include <cstddef>
#include <cstdint>

namespace scoria::fixed_function {

// In an image, the memory of each layer runs on to a whole number of 4x2 texels, so that such blocks may be read and
// written back. No image is as large as 4 GiB.
struct Surface {
  std::byte* address = nullptr;
  VkFormat format = VK_FORMAT_UNDEFINED;  // Of one aspect.
  uint32_t width = 0;                     // In texels, compressed or not.
  uint32_t height = 0;
  uint32_t layers = 1;  // Or the depth.
  uint32_t samples = 1;
  // In bytes. A row of a compressed format is one of blocks. Each sample of a layer is a picture of its own.
  uint32_t row_pitch = 0;
  uint32_t layer_pitch = 0;
  uint32_t sample_pitch = 0;

  // A part of it. The corner must be that of a block.
  Surface window(VkRect2D area, uint32_t first_layer, uint32_t layer_count) const;
};

// One packed texel.
using TexelBytes = std::array<std::byte, 16>;

}  // namespace scoria::fixed_function
