// What each format can be used for. There are no images, texel buffers or vertex buffers yet.
#include "icd/api/structures.h"
#include "icd/generated/entry_points.h"

namespace scoria::icd {
namespace {

// Amber runs no script, not even one that only computes, unless this format has this feature, which Vulkan mandates.
VkFormatProperties format_features(VkFormat format) {
  if (format != VK_FORMAT_B8G8R8A8_UNORM) return {};
  return {.optimalTilingFeatures = VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT};
}

}  // namespace

void api::get_physical_device_format_properties(PhysicalDevice&, VkFormat format, VkFormatProperties& properties) {
  properties = format_features(format);
}

void api::get_physical_device_format_properties2(PhysicalDevice&, VkFormat format, VkFormatProperties2& properties) {
  const VkFormatProperties features = properties.formatProperties = format_features(format);
  if (auto* wide = find_extension<VkFormatProperties3>(properties, VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_3)) {
    wide->linearTilingFeatures = features.linearTilingFeatures;
    wide->optimalTilingFeatures = features.optimalTilingFeatures;
    wide->bufferFeatures = features.bufferFeatures;
  }
}

VkResult api::get_physical_device_image_format_properties(PhysicalDevice&, VkFormat, VkImageType, VkImageTiling,
                                                          VkImageUsageFlags, VkImageCreateFlags,
                                                          VkImageFormatProperties& properties) {
  properties = {};
  return VK_ERROR_FORMAT_NOT_SUPPORTED;
}

VkResult api::get_physical_device_image_format_properties2(PhysicalDevice&, const VkPhysicalDeviceImageFormatInfo2&,
                                                           VkImageFormatProperties2& properties) {
  properties.imageFormatProperties = {};
  return VK_ERROR_FORMAT_NOT_SUPPORTED;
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
