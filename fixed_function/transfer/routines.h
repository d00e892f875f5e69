// The routines that convert texels for transfers, and what the engine calls them with. Each call makes one row.
#pragma once

#include <vulkan/vulkan_core.h>

#include <array>
#include <cstddef>
#include <cstdint>

#include "fixed_function/surface.h"

namespace scoria::fixed_function {

class Generator;

struct ClearValueCall {
  VkClearColorValue value = {};  // Depth or stencil is red.
  TexelBytes* packed = nullptr;
};

void generate_clear_value(Generator& g, const VkFormat& format);

// No access leaves these rows.
struct RowCall {
  std::byte* destination = nullptr;
  uint32_t width = 0;  // Of the destination, and at least 1.
  uint32_t source_width = 0;
  // A resolve's samples. A blit's rows: the first or the first two of one slice, and then those of the next.
  std::array<const std::byte*, 4> sources = {};
};

struct ResolveKey {
  VkFormat destination = VK_FORMAT_UNDEFINED;
  VkFormat source = VK_FORMAT_UNDEFINED;
  VkResolveModeFlagBits mode = VK_RESOLVE_MODE_AVERAGE_BIT;  // Or the minimum or maximum of depth or stencil.
};

// Takes a RowCall.
void generate_resolve(Generator& g, const ResolveKey& key);

struct BlitCall {
  RowCall rows;
  float left = 0;  // Where the destination's left edge lies in the source.
  float scale = 1;
  float row_weight = 0;  // Of the second.
  float slice_weight = 0;
  std::array<uint32_t, 2> rows_in_blocks = {};  // Of a compressed source.
};

// The first two need no gathers. `halved` makes a mip level: each texel is the mean of two by two uncompressed ones.
enum class BlitColumns : uint32_t { unscaled, halved, nearest, linear };

struct BlitKey {
  VkFormat destination = VK_FORMAT_UNDEFINED;
  VkFormat source = VK_FORMAT_UNDEFINED;
  BlitColumns columns = BlitColumns::nearest;
  uint32_t rows = 1;  // How many are blended: 1, 2 or 4.
};

void generate_blit(Generator& g, const BlitKey& key);

}  // namespace scoria::fixed_function
