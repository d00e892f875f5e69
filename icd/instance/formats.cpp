// What each format can be used for: nothing, while there are no images, texel buffers or vertex buffers.
#include "icd/api/structures.h"
#include "icd/generated/entry_points.h"

namespace scoria::icd {

void api::get_physical_device_format_properties(PhysicalDevice&, VkFormat, VkFormatProperties& properties) {
  properties = {};
}

void api::get_physical_device_format_properties2(PhysicalDevice&, VkFormat, VkFormatProperties2& properties) {
  properties.formatProperties = {};
  if (auto* wide = find_extension<VkFormatProperties3>(properties, VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_3)) {
    *wide = {.sType = wide->sType, .pNext = wide->pNext};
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
