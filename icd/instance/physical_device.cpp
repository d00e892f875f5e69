#include "icd/instance/physical_device.h"

#include <algorithm>
#include <array>

#include "codegen/emulation.h"
#include "icd/api/structures.h"
#include "icd/instance/features.h"
#include "icd/instance/primitive_stages.h"
#include "icd/instance/properties.h"

namespace scoria::icd {
namespace {

// A priority is a hint, and the threads run alike under each.
constexpr std::array queue_priorities = {VK_QUEUE_GLOBAL_PRIORITY_LOW_KHR, VK_QUEUE_GLOBAL_PRIORITY_MEDIUM_KHR,
                                         VK_QUEUE_GLOBAL_PRIORITY_HIGH_KHR, VK_QUEUE_GLOBAL_PRIORITY_REALTIME_KHR};

constexpr std::array<VkQueueFamilyProperties, 1> queue_families = {{{
    .queueFlags = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT,
    .queueCount = 1,
    .timestampValidBits = 64,
    .minImageTransferGranularity = {1, 1, 1},
}}};

// A device that lacks the feature does not list the extension.
constexpr std::pair<std::string_view, VkBool32 Features::*> extension_features[] = {
    {VK_EXT_PRIMITIVES_GENERATED_QUERY_EXTENSION_NAME, &Features::primitivesGeneratedQuery},
    {VK_EXT_TRANSFORM_FEEDBACK_EXTENSION_NAME, &Features::transformFeedback},
};

std::vector<VkExtensionProperties> extensions_with(const Features& features) {
  std::vector<VkExtensionProperties> extensions(device_extensions.begin(), device_extensions.end());
  for (const auto& needs : extension_features) {
    if (features.*needs.second) continue;
    std::erase_if(extensions, [&](const VkExtensionProperties& each) { return each.extensionName == needs.first; });
  }
  return extensions;
}

}  // namespace

PhysicalDevice::PhysicalDevice(const Instance& instance, const codegen::Backend& backend)
    : instance_(instance),
      backend_(backend),
      features_(supported_features(backend.info())),
      core_properties_(make_core_properties(backend.info())),
      properties_(make_properties(backend.info())) {
  if (backend.emulation()) {
    properties_.maxCustomBorderColorSamplers = backend.emulation()->emulation_info().border_slots;
  } else {
    add_primitive_stages(features_, core_properties_.limits, properties_);
  }
  extensions_ = extensions_with(features_);
}

VkResult api::enumerate_device_layer_properties(PhysicalDevice&, OutArray<VkLayerProperties> layers) {
  return layers.assign_none();
}

VkResult api::enumerate_device_extension_properties(PhysicalDevice& device, const char* layer,
                                                    OutArray<VkExtensionProperties> extensions) {
  return layer ? VK_ERROR_LAYER_NOT_PRESENT : extensions.assign(device.extensions());
}

VkResult api::get_physical_device_tool_properties(PhysicalDevice&, OutArray<VkPhysicalDeviceToolProperties> tools) {
  return tools.assign_none();
}

void api::get_physical_device_features(PhysicalDevice& device, VkPhysicalDeviceFeatures& features) {
  write_fields(device.features(), core_features, &features);
}

void api::get_physical_device_features2(PhysicalDevice& device, VkPhysicalDeviceFeatures2& features) {
  get_physical_device_features(device, features.features);
  write_chain(device.features(), features.pNext);
}

void api::get_physical_device_properties(PhysicalDevice& device, VkPhysicalDeviceProperties& properties) {
  properties = device.core_properties();
}

void api::get_physical_device_properties2(PhysicalDevice& device, VkPhysicalDeviceProperties2& properties) {
  properties.properties = device.core_properties();
  write_chain(device.properties(), properties.pNext);
}

void api::get_physical_device_queue_family_properties(PhysicalDevice&, OutArray<VkQueueFamilyProperties> families) {
  families.assign(queue_families);
}

void api::get_physical_device_queue_family_properties2(PhysicalDevice&, OutArray<VkQueueFamilyProperties2> families) {
  families.assign(queue_families, [](VkQueueFamilyProperties2& out, const VkQueueFamilyProperties& family) {
    out.queueFamilyProperties = family;
    if (auto* priorities = find_extension<VkQueueFamilyGlobalPriorityPropertiesKHR>(
            out, VK_STRUCTURE_TYPE_QUEUE_FAMILY_GLOBAL_PRIORITY_PROPERTIES_KHR)) {
      priorities->priorityCount = queue_priorities.size();
      std::ranges::copy(queue_priorities, priorities->priorities);
    }
  });
}

void api::get_physical_device_memory_properties(PhysicalDevice& device, VkPhysicalDeviceMemoryProperties& memory) {
  memory = {
      .memoryTypeCount = 1,
      .memoryTypes = {{.propertyFlags = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
                                        VK_MEMORY_PROPERTY_HOST_COHERENT_BIT | VK_MEMORY_PROPERTY_HOST_CACHED_BIT}},
      .memoryHeapCount = 1,
      .memoryHeaps = {{.size = device.properties().maxMemoryAllocationSize, .flags = VK_MEMORY_HEAP_DEVICE_LOCAL_BIT}},
  };
}

void api::get_physical_device_memory_properties2(PhysicalDevice& device, VkPhysicalDeviceMemoryProperties2& memory) {
  get_physical_device_memory_properties(device, memory.memoryProperties);
}

// No type of handle can be imported or exported. A type must still be reported as compatible with itself.
void api::get_physical_device_external_buffer_properties(PhysicalDevice&,
                                                         const VkPhysicalDeviceExternalBufferInfo& info,
                                                         VkExternalBufferProperties& properties) {
  properties.externalMemoryProperties = {.compatibleHandleTypes = info.handleType};
}

void api::get_physical_device_external_fence_properties(PhysicalDevice&, const VkPhysicalDeviceExternalFenceInfo&,
                                                        VkExternalFenceProperties& properties) {
  properties = {.sType = properties.sType, .pNext = properties.pNext};
}

void api::get_physical_device_external_semaphore_properties(PhysicalDevice&,
                                                            const VkPhysicalDeviceExternalSemaphoreInfo&,
                                                            VkExternalSemaphoreProperties& properties) {
  properties = {.sType = properties.sType, .pNext = properties.pNext};
}

}  // namespace scoria::icd
