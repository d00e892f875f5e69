// Prints the name of each Vulkan device and instance extension, and then what the drivers reported.
#include <cstdio>
#include <exception>
#include <vector>

#include "client/instance.h"

int main() try {
  scoria::client::Instance instance;
  for (VkPhysicalDevice device : instance.physical_devices()) {
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(device, &properties);
    std::printf("device: %s\n", properties.deviceName);
  }
  uint32_t count = 0;
  vkEnumerateInstanceExtensionProperties(nullptr, &count, nullptr);
  std::vector<VkExtensionProperties> extensions(count);
  vkEnumerateInstanceExtensionProperties(nullptr, &count, extensions.data());
  for (const VkExtensionProperties& extension : extensions) std::printf("extension: %s\n", extension.extensionName);
  for (const auto& message : instance.take_messages()) std::printf("message: %s\n", message.text.c_str());
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
