// What each format can be used for. It follows by rule from the table of formats, and is the same for both tilings.
#include <bit>

#include "codegen/emulation.h"
#include "fixed_function/formats/ycbcr.h"
#include "icd/api/structures.h"
#include "icd/images/image.h"
#include "icd/instance/physical_device.h"

namespace scoria::icd {
namespace {

using fixed_function::Encoding;
using fixed_function::Format;
using fixed_function::Numeric;
using fixed_function::YcbcrFormat;
using Features = VkFormatFeatureFlags2;

constexpr Features without_format =
    VK_FORMAT_FEATURE_2_STORAGE_READ_WITHOUT_FORMAT_BIT | VK_FORMAT_FEATURE_2_STORAGE_WRITE_WITHOUT_FORMAT_BIT;
constexpr Features attachment =
    VK_FORMAT_FEATURE_2_COLOR_ATTACHMENT_BIT | VK_FORMAT_FEATURE_2_DEPTH_STENCIL_ATTACHMENT_BIT;

constexpr Features transfer_and_sampling =
    VK_FORMAT_FEATURE_2_TRANSFER_SRC_BIT | VK_FORMAT_FEATURE_2_TRANSFER_DST_BIT | VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_BIT;
constexpr Features conversion = VK_FORMAT_FEATURE_2_MIDPOINT_CHROMA_SAMPLES_BIT |
                                VK_FORMAT_FEATURE_2_COSITED_CHROMA_SAMPLES_BIT |
                                VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_YCBCR_CONVERSION_LINEAR_FILTER_BIT |
                                VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_YCBCR_CONVERSION_SEPARATE_RECONSTRUCTION_FILTER_BIT;

// Scaled formats and those of three whole channels are only for buffers.
bool suits_images(const Format& format) {
  return !format.is_color() || (!format.is_scaled() && std::has_single_bit(format.bytes));
}

// Floats can only be exchanged.
bool suits_atomics(const Format& format) { return format.bytes == 4 && format.channels[0].bits == 32; }

Features image_features(const Format& format, const codegen::Backend& backend) {
  if (!suits_images(format) || (format.is_etc() && !backend.info().has_etc2)) return 0;
  Features features = transfer_and_sampling | VK_FORMAT_FEATURE_2_BLIT_SRC_BIT;
  if (!format.is_compressed()) features |= VK_FORMAT_FEATURE_2_BLIT_DST_BIT;
  if (!format.is_integer()) {
    features |=
        VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_FILTER_LINEAR_BIT | VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_FILTER_MINMAX_BIT;
  }
  if (format.has_depth()) features |= VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_DEPTH_COMPARISON_BIT;
  if (!format.is_color()) return features | VK_FORMAT_FEATURE_2_DEPTH_STENCIL_ATTACHMENT_BIT;

  if (format.encoding != Encoding::plain) return features;
  features |= VK_FORMAT_FEATURE_2_COLOR_ATTACHMENT_BIT;
  if (!format.is_integer()) features |= VK_FORMAT_FEATURE_2_COLOR_ATTACHMENT_BLEND_BIT;
  if (format.numeric == Numeric::unorm) features |= conversion;
  // Neither GPU can store sRGB.
  if (format.numeric != Numeric::srgb || !backend.emulation())
    features |= VK_FORMAT_FEATURE_2_STORAGE_IMAGE_BIT | without_format;
  if (suits_atomics(format)) features |= VK_FORMAT_FEATURE_2_STORAGE_IMAGE_ATOMIC_BIT;
  return features;
}

Features image_features(const YcbcrFormat& format) {
  return transfer_and_sampling | conversion | VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_FILTER_LINEAR_BIT |
         (format.plane_count() > 1 ? VK_FORMAT_FEATURE_2_DISJOINT_BIT : 0);
}

Features buffer_features(const Format& format, const codegen::Backend& backend) {
  if (!format.is_color() || format.encoding != Encoding::plain || format.numeric == Numeric::srgb || format.is_padded())
    return 0;
  Features features = VK_FORMAT_FEATURE_2_VERTEX_BUFFER_BIT;
  if (backend.emulation() && !backend.emulation()->has_texel_buffers_of(format.id)) return features;
  if (suits_images(format) || format.channels[0].bits == 32) features |= VK_FORMAT_FEATURE_2_UNIFORM_TEXEL_BUFFER_BIT;
  if (suits_images(format)) features |= VK_FORMAT_FEATURE_2_STORAGE_TEXEL_BUFFER_BIT | without_format;
  if (suits_atomics(format)) features |= VK_FORMAT_FEATURE_2_STORAGE_TEXEL_BUFFER_ATOMIC_BIT;
  return features;
}

struct FormatFeatures {
  FormatFeatures(VkFormat id, const codegen::Backend& backend) {
    if (const YcbcrFormat* ycbcr = fixed_function::find_ycbcr_format(id)) {
      image = image_features(*ycbcr);
    } else if (const Format* format = fixed_function::find_format(id)) {
      image = image_features(*format, backend);
      buffer = buffer_features(*format, backend);
    }
  }

  // The older flags are the low 31.
  VkFormatProperties narrow() const {
    const auto low = [](Features features) { return static_cast<VkFormatFeatureFlags>(features & INT32_MAX); };
    return {low(image), low(image), low(buffer)};
  }

  Features image = 0;
  Features buffer = 0;
};

// With extended usage, an image may be used in any way that a view of it, or of one of its planes, can.
Features features_of_views(VkFormat id, VkImageCreateFlags flags, const codegen::Backend& backend) {
  Features features = 0;
  const auto add_views_of = [&](const Format& stored) {
    const bool has_plain_views = !stored.is_compressed() || (flags & VK_IMAGE_CREATE_BLOCK_TEXEL_VIEW_COMPATIBLE_BIT);
    if (!stored.is_color() || !has_plain_views) return;
    for (const Format& view : fixed_function::all_formats()) {
      if (view.is_color() && view.bytes == stored.bytes) features |= image_features(view, backend);
    }
  };
  if (const YcbcrFormat* ycbcr = fixed_function::find_ycbcr_format(id); !ycbcr) {
    add_views_of(fixed_function::format_of(id));
  } else if (ycbcr->plane_count() > 1) {
    for (uint32_t i = 0; i < ycbcr->plane_count(); ++i) add_views_of(*ycbcr->plane(i).format);
  }
  return features;
}

bool allows_usage(Features features, VkImageUsageFlags usage) {
  const auto allows = [&](VkImageUsageFlags use, Features any_of) { return !(usage & use) || (features & any_of); };
  return allows(VK_IMAGE_USAGE_STORAGE_BIT, VK_FORMAT_FEATURE_2_STORAGE_IMAGE_BIT) &&
         allows(VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, VK_FORMAT_FEATURE_2_COLOR_ATTACHMENT_BIT) &&
         allows(VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT, VK_FORMAT_FEATURE_2_DEPTH_STENCIL_ATTACHMENT_BIT) &&
         allows(VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT, attachment);
}

bool is_supported(const codegen::Backend& backend, const VkPhysicalDeviceImageFormatInfo2& info) {
  constexpr VkImageCreateFlags lacking = VK_IMAGE_CREATE_SPARSE_BINDING_BIT | VK_IMAGE_CREATE_SPARSE_RESIDENCY_BIT |
                                         VK_IMAGE_CREATE_SPARSE_ALIASED_BIT | VK_IMAGE_CREATE_PROTECTED_BIT;
  Features features = FormatFeatures(info.format, backend).image;
  const auto* external = find_extension<const VkPhysicalDeviceExternalImageFormatInfo>(
      info, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_IMAGE_FORMAT_INFO);
  if (features == 0 || (info.flags & lacking) || (external && external->handleType != 0)) return false;
  if (fixed_function::find_ycbcr_format(info.format) && info.type != VK_IMAGE_TYPE_2D) return false;
  if (info.flags & VK_IMAGE_CREATE_EXTENDED_USAGE_BIT) features |= features_of_views(info.format, info.flags, backend);
  const auto* stencil =
      find_extension<const VkImageStencilUsageCreateInfo>(info, VK_STRUCTURE_TYPE_IMAGE_STENCIL_USAGE_CREATE_INFO);
  return allows_usage(features, info.usage | (stencil ? stencil->stencilUsage : 0));
}

VkResult image_limits(const PhysicalDevice& device, const VkPhysicalDeviceImageFormatInfo2& info,
                      VkImageFormatProperties& properties) {
  properties = {};
  if (!is_supported(device.backend(), info)) return VK_ERROR_FORMAT_NOT_SUPPORTED;
  const VkPhysicalDeviceLimits& limits = device.core_properties().limits;
  properties = {.maxExtent = {limits.maxImageDimension2D, limits.maxImageDimension2D, 1},
                .maxArrayLayers = limits.maxImageArrayLayers,
                .sampleCounts = VK_SAMPLE_COUNT_1_BIT,
                .maxResourceSize = max_image_bytes};
  if (info.type == VK_IMAGE_TYPE_1D) {
    properties.maxExtent = {limits.maxImageDimension1D, 1, 1};
  } else if (info.type == VK_IMAGE_TYPE_3D) {
    properties.maxExtent = {limits.maxImageDimension3D, limits.maxImageDimension3D, limits.maxImageDimension3D};
    properties.maxArrayLayers = 1;
  } else if (info.tiling == VK_IMAGE_TILING_OPTIMAL && !(info.flags & VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT) &&
             (FormatFeatures(info.format, device.backend()).image & attachment)) {
    properties.sampleCounts = limits.framebufferColorSampleCounts;
  }
  properties.maxMipLevels =
      fixed_function::find_ycbcr_format(info.format) ? 1 : std::bit_width(properties.maxExtent.width);
  return VK_SUCCESS;
}

}  // namespace

void api::get_physical_device_format_properties(PhysicalDevice& device, VkFormat format,
                                                VkFormatProperties& properties) {
  properties = FormatFeatures(format, device.backend()).narrow();
}

void api::get_physical_device_format_properties2(PhysicalDevice& device, VkFormat format,
                                                 VkFormatProperties2& properties) {
  const FormatFeatures features(format, device.backend());
  properties.formatProperties = features.narrow();
  if (auto* wide = find_extension<VkFormatProperties3>(properties, VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_3)) {
    wide->linearTilingFeatures = wide->optimalTilingFeatures = features.image;
    wide->bufferFeatures = features.buffer;
  }
}

VkResult api::get_physical_device_image_format_properties(PhysicalDevice& device, VkFormat format, VkImageType type,
                                                          VkImageTiling tiling, VkImageUsageFlags usage,
                                                          VkImageCreateFlags flags,
                                                          VkImageFormatProperties& properties) {
  return image_limits(device, {.format = format, .type = type, .tiling = tiling, .usage = usage, .flags = flags},
                      properties);
}

VkResult api::get_physical_device_image_format_properties2(PhysicalDevice& device,
                                                           const VkPhysicalDeviceImageFormatInfo2& info,
                                                           VkImageFormatProperties2& properties) {
  if (auto* external = find_extension<VkExternalImageFormatProperties>(
          properties, VK_STRUCTURE_TYPE_EXTERNAL_IMAGE_FORMAT_PROPERTIES)) {
    external->externalMemoryProperties = {};
  }
  if (auto* ycbcr = find_extension<VkSamplerYcbcrConversionImageFormatProperties>(
          properties, VK_STRUCTURE_TYPE_SAMPLER_YCBCR_CONVERSION_IMAGE_FORMAT_PROPERTIES)) {
    const YcbcrFormat* format = fixed_function::find_ycbcr_format(info.format);
    ycbcr->combinedImageSamplerDescriptorCount = format ? format->sampled_plane_count() : 1;
  }
  return image_limits(device, info, properties.imageFormatProperties);
}

void api::get_physical_device_sparse_image_format_properties(PhysicalDevice&, VkFormat, VkImageType,
                                                             VkSampleCountFlagBits, VkImageUsageFlags, VkImageTiling,
                                                             OutArray<VkSparseImageFormatProperties> properties) {
  properties.assign_none();
}

void api::get_physical_device_sparse_image_format_properties2(PhysicalDevice&,
                                                              const VkPhysicalDeviceSparseImageFormatInfo2&,
                                                              OutArray<VkSparseImageFormatProperties2> properties) {
  properties.assign_none();
}

}  // namespace scoria::icd
