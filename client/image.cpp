#include "client/image.h"

#include <algorithm>
#include <utility>

#include "client/commands.h"
#include "support/error.h"

namespace scoria::client {
namespace {

// In a buffer. Vulkan numbers its formats in runs of one size, and each row is the last format of a run.
uint32_t texel_bytes(VkFormat format, VkImageAspectFlags aspect) {
  constexpr std::pair<VkFormat, uint32_t> runs[] = {{VK_FORMAT_R4G4_UNORM_PACK8, 1},
                                                    {VK_FORMAT_A1R5G5B5_UNORM_PACK16, 2},
                                                    {VK_FORMAT_R8_SRGB, 1},
                                                    {VK_FORMAT_R8G8_SRGB, 2},
                                                    {VK_FORMAT_B8G8R8_SRGB, 3},
                                                    {VK_FORMAT_A2B10G10R10_SINT_PACK32, 4},
                                                    {VK_FORMAT_R16_SFLOAT, 2},
                                                    {VK_FORMAT_R16G16_SFLOAT, 4},
                                                    {VK_FORMAT_R16G16B16_SFLOAT, 6},
                                                    {VK_FORMAT_R16G16B16A16_SFLOAT, 8},
                                                    {VK_FORMAT_R32_SFLOAT, 4},
                                                    {VK_FORMAT_R32G32_SFLOAT, 8},
                                                    {VK_FORMAT_R32G32B32_SFLOAT, 12},
                                                    {VK_FORMAT_R32G32B32A32_SFLOAT, 16},
                                                    {VK_FORMAT_R64_SFLOAT, 8},
                                                    {VK_FORMAT_R64G64_SFLOAT, 16},
                                                    {VK_FORMAT_R64G64B64_SFLOAT, 24},
                                                    {VK_FORMAT_R64G64B64A64_SFLOAT, 32},
                                                    {VK_FORMAT_E5B9G9R9_UFLOAT_PACK32, 4}};
  if (aspect == VK_IMAGE_ASPECT_STENCIL_BIT) return 1;
  if (aspect == VK_IMAGE_ASPECT_DEPTH_BIT) {
    return format == VK_FORMAT_D16_UNORM || format == VK_FORMAT_D16_UNORM_S8_UINT ? 2 : 4;
  }
  if (format == VK_FORMAT_A4R4G4B4_UNORM_PACK16 || format == VK_FORMAT_A4B4G4R4_UNORM_PACK16) return 2;
  for (const auto& [last, bytes] : runs) {
    if (format <= last) return bytes;
  }
  fail(ErrorKind::unsupported, "cannot read back an image of format {}", static_cast<int>(format));
}

VkImageUsageFlags every_usage(const Device& device, const ImageOptions& options) {
  constexpr std::pair<VkFormatFeatureFlags, VkImageUsageFlags> uses[] = {
      {VK_FORMAT_FEATURE_TRANSFER_SRC_BIT, VK_IMAGE_USAGE_TRANSFER_SRC_BIT},
      {VK_FORMAT_FEATURE_TRANSFER_DST_BIT, VK_IMAGE_USAGE_TRANSFER_DST_BIT},
      {VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT, VK_IMAGE_USAGE_SAMPLED_BIT},
      {VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT, VK_IMAGE_USAGE_STORAGE_BIT},
      {VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT,
       VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT},
      {VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT,
       VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT}};
  VkFormatProperties format;
  vkGetPhysicalDeviceFormatProperties(device.physical_device(), options.format, &format);
  VkFormatFeatureFlags features =
      options.tiling == VK_IMAGE_TILING_LINEAR ? format.linearTilingFeatures : format.optimalTilingFeatures;
  if (!(device.properties().limits.storageImageSampleCounts & options.samples)) {
    features &= ~VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT;
  }
  VkImageUsageFlags usage = 0;
  for (const auto& [feature, use] : uses) usage |= features & feature ? use : 0;
  if (usage == 0) fail(ErrorKind::unsupported, "the device has no images of format {}", int{options.format});
  return usage;
}

VkImageViewType natural_view_type(const ImageOptions& image) {
  if (image.type == VK_IMAGE_TYPE_3D) return VK_IMAGE_VIEW_TYPE_3D;
  if (image.type == VK_IMAGE_TYPE_1D) return image.layers > 1 ? VK_IMAGE_VIEW_TYPE_1D_ARRAY : VK_IMAGE_VIEW_TYPE_1D;
  return image.layers > 1 ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D;
}

}  // namespace

VkImageAspectFlags aspects_of(VkFormat format) {
  switch (format) {
    case VK_FORMAT_UNDEFINED: return 0;
    case VK_FORMAT_D16_UNORM:
    case VK_FORMAT_X8_D24_UNORM_PACK32:
    case VK_FORMAT_D32_SFLOAT: return VK_IMAGE_ASPECT_DEPTH_BIT;
    case VK_FORMAT_S8_UINT: return VK_IMAGE_ASPECT_STENCIL_BIT;
    case VK_FORMAT_D16_UNORM_S8_UINT:
    case VK_FORMAT_D24_UNORM_S8_UINT:
    case VK_FORMAT_D32_SFLOAT_S8_UINT: return VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT;
    default: return VK_IMAGE_ASPECT_COLOR_BIT;
  }
}

Image::Image(const Device& device, const ImageOptions& options) : device_(&device), options_(options) {
  if (options.usage == 0) options_.usage = every_usage(device, options);
  image_ = device.create(vkCreateImage, vkDestroyImage,
                         {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                          .flags = options.flags,
                          .imageType = options.type,
                          .format = options.format,
                          .extent = extent(),
                          .mipLevels = options.levels,
                          .arrayLayers = options.layers,
                          .samples = options.samples,
                          .tiling = options.tiling,
                          .usage = options_.usage});
  VkMemoryRequirements needs;
  vkGetImageMemoryRequirements(device.handle(), image_, &needs);
  memory_ = device.allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
  device.check(vkBindImageMemory(device.handle(), image_, memory_, 0), "vkBindImageMemory");
  const bool only_transfers = !(options_.usage & ~(VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT));
  if (!only_transfers) view_ = create_view({});
  change_layout(VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
}

VkExtent3D Image::extent(uint32_t level) const {
  const auto side = [level](uint32_t full) { return std::max(full >> level, 1U); };
  return {side(options_.width), side(options_.height), side(options_.depth)};
}

VkImageSubresourceLayers Image::layers(Subresource part) const {
  const VkImageAspectFlags all = aspects_of(options_.format);
  return {part.aspect ? part.aspect : all & -all, part.level, 0, options_.layers};
}

VkImageSubresourceRange Image::everything() const {
  return {aspects_of(options_.format), 0, options_.levels, 0, options_.layers};
}

Owned<VkImageView> Image::create_view(const ViewOptions& options) const {
  return device_->create(
      vkCreateImageView, vkDestroyImageView,
      {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
       .image = image_,
       .viewType = options.type.value_or(natural_view_type(options_)),
       .format = options.format == VK_FORMAT_UNDEFINED ? options_.format : options.format,
       .components = options.swizzle,
       .subresourceRange = {options.aspects ? options.aspects : aspects_of(options_.format), options.first_level,
                            options.levels, options.first_layer, options.layers}});
}

void Image::upload_from(const Buffer& texels, Subresource part) const {
  const VkBufferImageCopy region{.imageSubresource = layers(part), .imageExtent = extent(part.level)};
  Commands commands(*device_);
  vkCmdCopyBufferToImage(commands.handle(), texels.handle(), image_, VK_IMAGE_LAYOUT_GENERAL, 1, &region);
  commands.run();
}

Buffer Image::download(Subresource part) const {
  const VkBufferImageCopy region{.imageSubresource = layers(part), .imageExtent = extent(part.level)};
  const auto [width, height, depth] = region.imageExtent;
  Buffer texels(*device_, VkDeviceSize{width} * height * depth * options_.layers *
                              texel_bytes(options_.format, region.imageSubresource.aspectMask));
  Commands commands(*device_);
  vkCmdCopyImageToBuffer(commands.handle(), image_, VK_IMAGE_LAYOUT_GENERAL, texels.handle(), 1, &region);
  commands.run();
  return texels;
}

void Image::generate_mipmaps() const {
  Commands commands(*device_);
  for (uint32_t level = 1; level < options_.levels; ++level) {
    commands.blit(*this, level - 1, *this, level, VK_FILTER_LINEAR).barrier();
  }
  commands.run();
}

void Image::change_layout(VkImageLayout from, VkImageLayout to) const {
  const VkImageMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                     .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                     .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                     .oldLayout = from,
                                     .newLayout = to,
                                     .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                     .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                     .image = image_,
                                     .subresourceRange = everything()};
  Commands commands(*device_);
  vkCmdPipelineBarrier(commands.handle(), VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0,
                       nullptr, 0, nullptr, 1, &barrier);
  commands.run();
}

Owned<VkSampler> create_sampler(const Device& device, const SamplerOptions& options) {
  return device.create(vkCreateSampler, vkDestroySampler,
                       {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                        .pNext = options.next,
                        .magFilter = options.mag_filter,
                        .minFilter = options.min_filter,
                        .mipmapMode = options.mipmap_mode,
                        .addressModeU = options.address_u,
                        .addressModeV = options.address_v,
                        .addressModeW = options.address_w,
                        .mipLodBias = options.lod_bias,
                        .anisotropyEnable = options.max_anisotropy != 0,
                        .maxAnisotropy = options.max_anisotropy,
                        .compareEnable = options.compare.has_value(),
                        .compareOp = options.compare.value_or(VK_COMPARE_OP_NEVER),
                        .minLod = options.min_lod,
                        .maxLod = options.max_lod,
                        .borderColor = options.border,
                        .unnormalizedCoordinates = options.unnormalized});
}

}  // namespace scoria::client
