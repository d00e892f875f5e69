// Records copies, blits, resolves and clears of images. Each region is checked here, so the engine can trust it.
#include <algorithm>

#include "icd/commands/command_buffer.h"
#include "icd/images/image.h"
#include "icd/memory/buffer.h"
#include "support/bits.h"
#include "support/error.h"

namespace scoria::icd {
namespace {

using fixed_function::Format;
using fixed_function::format_of;
using fixed_function::Surface;

template <typename Action>
void for_each_aspect(VkImageAspectFlags aspects, Action action) {
  for (; aspects != 0; aspects &= aspects - 1) action(static_cast<VkImageAspectFlagBits>(aspects & -aspects));
}

uint32_t count_from(uint32_t first, uint32_t count, uint32_t total) {
  return count == VK_REMAINING_ARRAY_LAYERS ? total - std::min(first, total) : count;
}

// A level's chosen layers, or all its depth slices.
Surface select_layers(const Image& image, VkImageAspectFlagBits aspect, const VkImageSubresourceLayers& part) {
  const Surface level = image.surface(aspect, part.mipLevel);
  const uint32_t count = count_from(part.baseArrayLayer, part.layerCount, image.layer_count());
  if (uint64_t{part.baseArrayLayer} + count > image.layer_count()) {
    fail(ErrorKind::invalid_input, "{} layers from {} do not fit in an image with {}", count, part.baseArrayLayer,
         image.layer_count());
  }
  if (image.type() == VK_IMAGE_TYPE_3D) return level;
  return level.window({{}, {level.width, level.height}}, part.baseArrayLayer, count);
}

// Commands count pixels, and a texel of a 4:2:2 image with one plane holds two.
int32_t pixels_per_texel(const Image& image) { return image.ycbcr() && image.ycbcr()->has_pairs() ? 2 : 1; }

// The extent may run on to the end of a block that the level holds only part of.
Surface select_region(const Image& image, VkImageAspectFlagBits aspect, const VkImageSubresourceLayers& part,
                      VkOffset3D offset, VkExtent3D extent) {
  const Surface layers = select_layers(image, aspect, part);
  offset.x /= pixels_per_texel(image);
  extent.width /= pixels_per_texel(image);
  if (image.type() != VK_IMAGE_TYPE_3D) {
    offset.z = 0;
    extent.depth = layers.layers;
  }
  const auto fits = [](int64_t first, int64_t count, uint32_t size, uint32_t side) {
    return first >= 0 && first % side == 0 && first + count <= align_up(size, side);
  };
  const uint32_t side = format_of(layers.format).block_side();
  if (!fits(offset.x, extent.width, layers.width, side) || !fits(offset.y, extent.height, layers.height, side) ||
      !fits(offset.z, extent.depth, layers.layers, 1)) {
    fail(ErrorKind::invalid_input, "{}x{}x{} texels at ({}, {}, {}) do not fit in the blocks of a level of {}x{}x{}",
         extent.width, extent.height, extent.depth, offset.x, offset.y, offset.z, layers.width, layers.height,
         layers.layers);
  }
  return layers.window({{offset.x, offset.y}, {extent.width, extent.height}}, offset.z, extent.depth);
}

// The two sides of a copy or a resolve. The region's extent counts the source's texels.
template <typename Region>
engine::CopySurface select_pair(const Image& source, const Image& destination, VkImageAspectFlagBits aspect,
                                const Region& region) {
  const Surface from = select_region(source, aspect, region.srcSubresource, region.srcOffset, region.extent);
  const Format& from_format = format_of(from.format);
  const auto to_aspect = source.ycbcr() || destination.ycbcr()
                             ? static_cast<VkImageAspectFlagBits>(region.dstSubresource.aspectMask)
                             : aspect;
  const Format& to_format = destination.plane_format(to_aspect);
  const auto convert = [&](uint32_t length) {
    return divide_up(length, from_format.block_side()) * to_format.block_side();
  };
  const Surface to =
      select_region(destination, to_aspect, region.dstSubresource, region.dstOffset,
                    {convert(from.width) * pixels_per_texel(destination), convert(from.height), from.layers});
  if (to_format.bytes != from_format.bytes || to.layers != from.layers) {
    fail(ErrorKind::invalid_input, "{} layers of {}-byte texels cannot go to {} of {}-byte ones", from.layers,
         from_format.bytes, to.layers, to_format.bytes);
  }
  return {to, from};
}

void require_samples(const Image& image, uint32_t samples) {
  if (image.samples() == samples) return;
  fail(ErrorKind::invalid_input, "an image has {} samples where it must have {}", image.samples(), samples);
}

void require_uncompressed(const Image& image) {
  if (image.ycbcr() || format_of(image.format()).is_compressed())
    fail(ErrorKind::invalid_input, "only a copy can write a compressed or YCbCr image");
}

template <typename Region>
void record_copies(CommandBuffer& commands, const Image& source, const Image& destination,
                   std::span<const Region> regions) {
  require_samples(destination, source.samples());
  for (const Region& region : regions) {
    for_each_aspect(region.srcSubresource.aspectMask, [&](VkImageAspectFlagBits aspect) {
      commands.record_transfer(select_pair(source, destination, aspect, region));
    });
  }
}

template <typename Region>
void record_resolves(CommandBuffer& commands, const Image& source, const Image& destination,
                     std::span<const Region> regions) {
  require_samples(destination, 1);
  require_uncompressed(destination);
  require_uncompressed(source);
  for (const Region& region : regions) {
    const auto [to, from] = select_pair(source, destination, VK_IMAGE_ASPECT_COLOR_BIT, region);
    commands.record_transfer(engine::ResolveSurface{to, from});
  }
}

// The part of a buffer that matches a region of an image.
template <typename Region>
Surface buffer_surface(const Buffer& buffer, const Region& region, Surface texels) {
  const Format& format = format_of(texels.format);
  const auto blocks = [&](uint64_t length) { return divide_up(length, format.block_side()); };
  const uint64_t row_pitch = blocks(std::max(region.bufferRowLength, texels.width)) * format.bytes;
  const uint64_t rows = texels.layers == 1 ? 0 : blocks(std::max(region.bufferImageHeight, texels.height));
  if (row_pitch > UINT32_MAX || row_pitch * rows > UINT32_MAX) {
    fail(ErrorKind::over_limit, "the rows or layers of a copy must be less than 4 GiB apart in the buffer");
  }
  texels.row_pitch = row_pitch;
  texels.layer_pitch = row_pitch * rows;
  const uint64_t bytes = uint64_t{texels.layers - 1} * texels.layer_pitch + (blocks(texels.height) - 1) * row_pitch +
                         blocks(texels.width) * format.bytes;
  texels.address = buffer.range(region.bufferOffset, bytes).data();
  return texels;
}

enum class Towards : uint8_t { image, buffer };

template <typename Region>
void record_buffer_copies(CommandBuffer& commands, const Buffer& buffer, const Image& image, Towards towards,
                          std::span<const Region> regions) {
  require_samples(image, 1);
  for (Region region : regions) {
    region.bufferRowLength /= pixels_per_texel(image);
    const auto aspect = static_cast<VkImageAspectFlagBits>(region.imageSubresource.aspectMask);
    const Surface texels =
        select_region(image, aspect, region.imageSubresource, region.imageOffset, region.imageExtent);
    if (texels.width == 0 || texels.height == 0 || texels.layers == 0) continue;
    const Surface bytes = buffer_surface(buffer, region, texels);
    commands.record_transfer(towards == Towards::image ? engine::CopySurface{texels, bytes}
                                                       : engine::CopySurface{bytes, texels});
  }
}

// In any image but a 3D one, z comes to count the layers.
std::array<VkOffset3D, 2> blit_corners(const Image& image, const Surface& surface,
                                       std::span<const VkOffset3D, 2> given) {
  std::array corners = {given[0], given[1]};
  if (image.type() != VK_IMAGE_TYPE_3D) {
    corners[0].z = 0;
    corners[1].z = static_cast<int32_t>(surface.layers);
  }
  const auto is_inside = [](int64_t place, uint32_t size) { return place >= 0 && place <= size; };
  for (const auto& [x, y, z] : corners) {
    if (is_inside(x, surface.width) && is_inside(y, surface.height) && is_inside(z, surface.layers)) continue;
    fail(ErrorKind::invalid_input, "the corner ({}, {}, {}) is outside a level of {}x{}x{}", x, y, z, surface.width,
         surface.height, surface.layers);
  }
  return corners;
}

template <typename Region>
void record_blits(CommandBuffer& commands, const Image& source, const Image& destination,
                  std::span<const Region> regions, VkFilter filter) {
  require_samples(source, 1);
  require_samples(destination, 1);
  require_uncompressed(destination);
  for (const Region& region : regions) {
    for_each_aspect(region.srcSubresource.aspectMask, [&](VkImageAspectFlagBits aspect) {
      const Surface to = select_layers(destination, aspect, region.dstSubresource);
      const Surface from = select_layers(source, aspect, region.srcSubresource);
      if (from.layers == 0) return;
      commands.record_transfer(engine::BlitSurface{to, from, blit_corners(destination, to, region.dstOffsets),
                                                   blit_corners(source, from, region.srcOffsets), filter,
                                                   source.type() == VK_IMAGE_TYPE_3D});
    });
  }
}

void record_clears(CommandBuffer& commands, const Image& image, const VkClearValue& value,
                   std::span<const VkImageSubresourceRange> ranges) {
  require_uncompressed(image);
  for (const VkImageSubresourceRange& range : ranges) {
    for (uint32_t i = 0; i < count_from(range.baseMipLevel, range.levelCount, image.level_count()); ++i) {
      const VkImageSubresourceLayers part = {range.aspectMask, range.baseMipLevel + i, range.baseArrayLayer,
                                             range.layerCount};
      for_each_aspect(range.aspectMask, [&](VkImageAspectFlagBits aspect) {
        commands.record_transfer(engine::ClearSurface{select_layers(image, aspect, part), value});
      });
    }
  }
}

template <typename Info>
auto regions_of(const Info& info) {
  return std::span(info.pRegions, info.regionCount);
}

}  // namespace

void api::cmd_copy_image(CommandBuffer& commands, Image* source, VkImageLayout, Image* destination, VkImageLayout,
                         std::span<const VkImageCopy> regions) {
  record_copies(commands, *source, *destination, regions);
}

void api::cmd_copy_image2(CommandBuffer& commands, const VkCopyImageInfo2& info) {
  record_copies(commands, *unwrap(info.srcImage), *unwrap(info.dstImage), regions_of(info));
}

void api::cmd_copy_buffer_to_image(CommandBuffer& commands, Buffer* buffer, Image* image, VkImageLayout,
                                   std::span<const VkBufferImageCopy> regions) {
  record_buffer_copies(commands, *buffer, *image, Towards::image, regions);
}

void api::cmd_copy_buffer_to_image2(CommandBuffer& commands, const VkCopyBufferToImageInfo2& info) {
  record_buffer_copies(commands, *unwrap(info.srcBuffer), *unwrap(info.dstImage), Towards::image, regions_of(info));
}

void api::cmd_copy_image_to_buffer(CommandBuffer& commands, Image* image, VkImageLayout, Buffer* buffer,
                                   std::span<const VkBufferImageCopy> regions) {
  record_buffer_copies(commands, *buffer, *image, Towards::buffer, regions);
}

void api::cmd_copy_image_to_buffer2(CommandBuffer& commands, const VkCopyImageToBufferInfo2& info) {
  record_buffer_copies(commands, *unwrap(info.dstBuffer), *unwrap(info.srcImage), Towards::buffer, regions_of(info));
}

void api::cmd_blit_image(CommandBuffer& commands, Image* source, VkImageLayout, Image* destination, VkImageLayout,
                         std::span<const VkImageBlit> regions, VkFilter filter) {
  record_blits(commands, *source, *destination, regions, filter);
}

void api::cmd_blit_image2(CommandBuffer& commands, const VkBlitImageInfo2& info) {
  record_blits(commands, *unwrap(info.srcImage), *unwrap(info.dstImage), regions_of(info), info.filter);
}

void api::cmd_resolve_image(CommandBuffer& commands, Image* source, VkImageLayout, Image* destination, VkImageLayout,
                            std::span<const VkImageResolve> regions) {
  record_resolves(commands, *source, *destination, regions);
}

void api::cmd_resolve_image2(CommandBuffer& commands, const VkResolveImageInfo2& info) {
  record_resolves(commands, *unwrap(info.srcImage), *unwrap(info.dstImage), regions_of(info));
}

void api::cmd_clear_color_image(CommandBuffer& commands, Image* image, VkImageLayout, const VkClearColorValue& color,
                                std::span<const VkImageSubresourceRange> ranges) {
  record_clears(commands, *image, {.color = color}, ranges);
}

void api::cmd_clear_depth_stencil_image(CommandBuffer& commands, Image* image, VkImageLayout,
                                        const VkClearDepthStencilValue& value,
                                        std::span<const VkImageSubresourceRange> ranges) {
  record_clears(commands, *image, {.depthStencil = value}, ranges);
}

}  // namespace scoria::icd
