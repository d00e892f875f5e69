// An image with its own memory and a view of all of it; other views; samplers.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "client/buffer.h"

namespace scoria::client {

struct ImageOptions {
  VkFormat format = VK_FORMAT_R8G8B8A8_UNORM;
  uint32_t width = 1;
  uint32_t height = 1;
  uint32_t depth = 1;
  uint32_t levels = 1;
  uint32_t layers = 1;
  VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;
  VkImageType type = VK_IMAGE_TYPE_2D;
  VkImageCreateFlags flags = 0;
  VkImageUsageFlags usage = 0;  // If 0, every use that the device allows for the format.
  VkImageTiling tiling = VK_IMAGE_TILING_OPTIMAL;
};

struct ViewOptions {
  std::optional<VkImageViewType> type;    // By default the image's, and an array if it has several layers.
  VkFormat format = VK_FORMAT_UNDEFINED;  // The image's, if undefined.
  VkComponentMapping swizzle = {};
  VkImageAspectFlags aspects = 0;  // All, if 0.
  uint32_t first_level = 0;
  uint32_t levels = VK_REMAINING_MIP_LEVELS;
  uint32_t first_layer = 0;
  uint32_t layers = VK_REMAINING_ARRAY_LAYERS;
};

// One level of one aspect, in every layer.
struct Subresource {
  uint32_t level = 0;
  VkImageAspectFlags aspect = 0;  // If 0, the first of colour, depth and stencil that the image has.
};

VkImageAspectFlags aspects_of(VkFormat format);

class Image {
 public:
  // Its contents start undefined. It is in VK_IMAGE_LAYOUT_GENERAL, where all of client/ expects it by default.
  Image(const Device& device, const ImageOptions& options);

  VkImage handle() const { return image_; }
  VkImageView view() const { return view_; }
  const ImageOptions& options() const { return options_; }
  VkExtent3D extent(uint32_t level = 0) const;
  VkImageSubresourceLayers layers(Subresource part = {}) const;
  VkImageSubresourceRange everything() const;

  Owned<VkImageView> create_view(const ViewOptions& options) const;

  // These submit and wait. Texels are tightly packed, as a vector, array or span of any type.
  template <typename Items>
  void upload(const Items& texels, Subresource part = {}) const {
    upload_from(Buffer::holding(*device_, texels), part);
  }
  void upload_from(const Buffer& texels, Subresource part = {}) const;
  template <typename T>
  std::vector<T> read(Subresource part = {}) const {
    const Buffer buffer = download(part);
    return {buffer.as<T>().begin(), buffer.as<T>().end()};
  }
  Buffer download(Subresource part = {}) const;  // Not for compressed formats.
  void generate_mipmaps() const;
  void change_layout(VkImageLayout from, VkImageLayout to) const;

 private:
  const Device* device_;
  ImageOptions options_;
  Owned<VkDeviceMemory> memory_;
  Owned<VkImage> image_;
  Owned<VkImageView> view_;
};

struct SamplerOptions {
  VkFilter mag_filter = VK_FILTER_NEAREST;
  VkFilter min_filter = VK_FILTER_NEAREST;
  VkSamplerMipmapMode mipmap_mode = VK_SAMPLER_MIPMAP_MODE_NEAREST;
  VkSamplerAddressMode address_u = VK_SAMPLER_ADDRESS_MODE_REPEAT;
  VkSamplerAddressMode address_v = address_u;
  VkSamplerAddressMode address_w = address_u;
  float lod_bias = 0;
  float max_anisotropy = 0;  // Off, if 0.
  std::optional<VkCompareOp> compare;
  float min_lod = 0;
  float max_lod = VK_LOD_CLAMP_NONE;
  VkBorderColor border = VK_BORDER_COLOR_FLOAT_TRANSPARENT_BLACK;
  bool unnormalized = false;
  const void* next = nullptr;
};

inline constexpr SamplerOptions trilinear = {VK_FILTER_LINEAR, VK_FILTER_LINEAR, VK_SAMPLER_MIPMAP_MODE_LINEAR};

Owned<VkSampler> create_sampler(const Device& device, const SamplerOptions& options = {});

}  // namespace scoria::client
