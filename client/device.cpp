#include "client/device.h"

#include "support/error.h"

namespace scoria::client {
namespace {

VkPhysicalDevice first_physical_device(const Instance& instance) {
  const std::vector<VkPhysicalDevice> devices = instance.physical_devices();
  if (devices.empty()) fail(ErrorKind::unsupported, "the Vulkan driver offers no device");
  return devices.front();
}

uint32_t compute_queue_family(VkPhysicalDevice device) {
  uint32_t count = 0;
  vkGetPhysicalDeviceQueueFamilyProperties(device, &count, nullptr);
  std::vector<VkQueueFamilyProperties> families(count);
  vkGetPhysicalDeviceQueueFamilyProperties(device, &count, families.data());
  for (uint32_t family = 0; family < count; ++family) {
    if (families[family].queueFlags & VK_QUEUE_COMPUTE_BIT) return family;
  }
  fail(ErrorKind::unsupported, "the Vulkan device has no compute queue");
}

}  // namespace

Device::Device(const Instance& instance, const DeviceOptions& options)
    : instance_(instance),
      physical_device_(options.physical_device ? options.physical_device : first_physical_device(instance)),
      queue_family_(compute_queue_family(physical_device_)) {
  vkGetPhysicalDeviceProperties(physical_device_, &properties_);
  if (properties_.apiVersion < VK_API_VERSION_1_3) {
    fail(ErrorKind::unsupported, "{} does not support Vulkan 1.3", properties_.deviceName);
  }

  VkPhysicalDeviceVulkan13Features features_1_3{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                                options.extension_features};
  VkPhysicalDeviceVulkan12Features features_1_2{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, &features_1_3};
  VkPhysicalDeviceVulkan11Features features_1_1{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, &features_1_2};
  VkPhysicalDeviceFeatures2 features{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &features_1_1};
  vkGetPhysicalDeviceFeatures2(physical_device_, &features);
  if (!options.robust_access) features.features.robustBufferAccess = features_1_3.robustImageAccess = VK_FALSE;

  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = queue_family_,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &features,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue,
                                .enabledExtensionCount = static_cast<uint32_t>(options.extensions.size()),
                                .ppEnabledExtensionNames = options.extensions.data()};
  check(vkCreateDevice(physical_device_, &info, nullptr, &handle_), "vkCreateDevice");
  vkGetDeviceQueue(handle_, queue_family_, 0, &queue_);
}

Device::~Device() { vkDestroyDevice(handle_, nullptr); }

Owned<VkDeviceMemory> Device::allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags wanted,
                                       const void* next) const {
  VkPhysicalDeviceMemoryProperties memory;
  vkGetPhysicalDeviceMemoryProperties(physical_device_, &memory);
  for (uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
    if ((needs.memoryTypeBits >> type & 1) && (memory.memoryTypes[type].propertyFlags & wanted) == wanted) {
      return create(vkAllocateMemory, vkFreeMemory, {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, next, needs.size, type});
    }
  }
  fail(ErrorKind::unsupported, "the Vulkan device has no memory with the properties {:#x}", wanted);
}

}  // namespace scoria::client
