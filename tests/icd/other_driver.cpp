// The least that the loader accepts as a driver. It lists one device, with which nothing can be done.
#include <vulkan/vk_icd.h>

#include <cstdlib>
#include <string_view>

namespace {

VK_LOADER_DATA the_instance = {ICD_LOADER_MAGIC};
VK_LOADER_DATA the_device = {ICD_LOADER_MAGIC};

VkResult create_instance(const VkInstanceCreateInfo*, const VkAllocationCallbacks*, VkInstance* instance) {
  *instance = reinterpret_cast<VkInstance>(&the_instance);
  return VK_SUCCESS;
}

void destroy_instance(VkInstance, const VkAllocationCallbacks*) {}

VkResult instance_extensions(const char*, uint32_t* count, VkExtensionProperties*) {
  *count = 0;
  return VK_SUCCESS;
}

VkResult device_extensions(VkPhysicalDevice, const char* layer, uint32_t* count, VkExtensionProperties* extensions) {
  return instance_extensions(layer, count, extensions);
}

VkResult physical_devices(VkInstance, uint32_t* count, VkPhysicalDevice* devices) {
  *count = 1;
  if (devices) *devices = reinterpret_cast<VkPhysicalDevice>(&the_device);
  return VK_SUCCESS;
}

void device_properties(VkPhysicalDevice, VkPhysicalDeviceProperties* properties) {
  *properties = {.apiVersion = VK_API_VERSION_1_0, .deviceName = "Another device"};
}

template <typename Function>
PFN_vkVoidFunction untyped(Function* function) {
  return reinterpret_cast<PFN_vkVoidFunction>(function);
}

}  // namespace

extern "C" [[gnu::visibility("default")]] VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t* pVersion) {
  *pVersion = 5;
  return VK_SUCCESS;
}

extern "C" [[gnu::visibility("default")]] PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance, const char* pName) {
  const std::string_view name = pName;
  if (name == "vkCreateInstance") return untyped(create_instance);
  if (name == "vkDestroyInstance") return untyped(destroy_instance);
  if (name == "vkEnumerateInstanceExtensionProperties") return untyped(instance_extensions);
  if (name == "vkEnumerateDeviceExtensionProperties") return untyped(device_extensions);
  if (name == "vkEnumeratePhysicalDevices") return untyped(physical_devices);
  if (name == "vkGetPhysicalDeviceProperties") return untyped(device_properties);
  // The loader insists on these, but does not call them to list devices.
  const bool required = name == "vkCreateDevice" || name == "vkGetDeviceProcAddr" ||
                        (name.starts_with("vkGetPhysicalDevice") && name.ends_with('s'));
  return required ? untyped(std::abort) : nullptr;
}
