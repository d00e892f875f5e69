// Images, views and samplers, as a back end is told of them to lay them out and to write its descriptors.
#pragma once

#include <vulkan/vulkan_core.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace scoria::codegen {

struct TextureHeader;

inline constexpr uint32_t max_image_levels = 15;

constexpr uint32_t level_size(uint32_t size, uint32_t level) { return size >> level == 0 ? 1 : size >> level; }

constexpr uint32_t block_side_of(VkFormat format) {
  return format >= VK_FORMAT_BC1_RGB_UNORM_BLOCK && format <= VK_FORMAT_EAC_R11G11_SNORM_BLOCK ? 4 : 1;
}

// One plane of an image.
struct ImageShape {
  VkExtent3D extent = {1, 1, 1};  // In texels.
  uint32_t levels = 1;
  uint32_t layers = 1;
  uint32_t samples = 1;
  uint32_t block_side = 1;
  uint32_t block_bytes = 0;
  bool is_depth_or_stencil = false;
  // The rasterizer may then write back 4x2 texels at a time, as far as they reach past a level's edges.
  bool is_attachment = false;
  bool has_block_views = false;  // In which each compressed block is a texel.
};

// In bytes. Depth slices count as layers.
struct LevelLayout {
  uint64_t offset = 0;
  uint64_t row_pitch = 0;
  uint64_t sample_pitch = 0;  // Also the size of one sample of one layer.
  uint64_t layer_pitch = 0;
};

struct PlaneLayout {
  std::array<LevelLayout, max_image_levels> levels = {};
  uint64_t size = 0;
};

// None is VK_COMPONENT_SWIZZLE_IDENTITY.
using Swizzles = std::array<VkComponentSwizzle, 4>;
inline constexpr Swizzles no_swizzles = {VK_COMPONENT_SWIZZLE_R, VK_COMPONENT_SWIZZLE_G, VK_COMPONENT_SWIZZLE_B,
                                         VK_COMPONENT_SWIZZLE_A};

// A GPU's format has `channels`: for each of red, green, blue and alpha, the hardware's letter for it, or 0 or 1.
char channel_of(VkComponentSwizzle swizzle, std::string_view channels);
// The reverse. Throws Error if the format has no such channel.
VkComponentSwizzle swizzle_of(char channel, std::string_view channels);

// A buffer view has no type, and its shape is one row.
struct ViewDescription {
  const TextureHeader* texture = nullptr;  // For shaders that run on the host.
  std::byte* address = nullptr;            // Of the whole plane.
  ImageShape shape;
  std::optional<VkImageViewType> type;
  VkFormat format = VK_FORMAT_UNDEFINED;  // Of one aspect.
  Swizzles swizzles = no_swizzles;
  uint32_t first_level = 0;
  uint32_t level_count = 1;
  uint32_t first_layer = 0;
  uint32_t layer_count = 1;

  // If it sees compressed blocks as texels, this makes it a view of an image that is just its level.
  void see_blocks_as_texels(const PlaneLayout& plane);
};

// A max_lod that tells minifying from magnifying, and still rounds to the first level.
inline constexpr float first_level_only = 0.25F;

struct SamplerDescription {
  const void* sampler = nullptr;  // For shaders that run on the host.
  VkFilter mag_filter = VK_FILTER_NEAREST;
  VkFilter min_filter = VK_FILTER_NEAREST;
  VkSamplerMipmapMode mip_filter = VK_SAMPLER_MIPMAP_MODE_NEAREST;
  std::array<VkSamplerAddressMode, 3> address_modes = {};
  VkSamplerReductionMode reduction = VK_SAMPLER_REDUCTION_MODE_WEIGHTED_AVERAGE;
  VkCompareOp comparison = VK_COMPARE_OP_NEVER;
  bool unnormalized = false;
  float lod_bias = 0;
  float min_lod = 0;
  float max_lod = 0;
  float anisotropy = 1;
  std::array<uint32_t, 4> border = {};  // Integers, or the bits of floats.
  // An emulated device keeps its custom colours in a table. If this is set, the colour is the one there.
  std::optional<uint32_t> border_slot;
};

}  // namespace scoria::codegen
