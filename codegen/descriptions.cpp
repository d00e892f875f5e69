#include "codegen/descriptions.h"

#include "support/bits.h"
#include "support/error.h"

namespace scoria::codegen {

char channel_of(VkComponentSwizzle swizzle, std::string_view channels) {
  if (swizzle >= VK_COMPONENT_SWIZZLE_R) return channels[swizzle - VK_COMPONENT_SWIZZLE_R];
  return swizzle == VK_COMPONENT_SWIZZLE_ONE ? '1' : '0';
}

VkComponentSwizzle swizzle_of(char channel, std::string_view channels) {
  if (channel == '0' || channel == '1') return channel == '0' ? VK_COMPONENT_SWIZZLE_ZERO : VK_COMPONENT_SWIZZLE_ONE;
  const size_t found = channels.find(channel);
  if (found == std::string_view::npos) fail(ErrorKind::invalid_input, "the image selects a channel that it lacks");
  return no_swizzles[found];
}

void ViewDescription::see_blocks_as_texels(const PlaneLayout& plane) {
  if (block_side_of(format) == shape.block_side) return;
  const auto blocks = [&](uint32_t size) { return divide_up(level_size(size, first_level), shape.block_side); };
  shape.extent = {blocks(shape.extent.width), blocks(shape.extent.height), level_size(shape.extent.depth, first_level)};
  address += plane.levels[first_level].offset;
  first_level = 0;
  level_count = shape.levels = shape.block_side = 1;
}

}  // namespace scoria::codegen
