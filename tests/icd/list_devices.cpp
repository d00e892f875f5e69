// Prints the name of each Vulkan device, and then what the drivers reported.
#include <cstdio>
#include <exception>

#include "client/instance.h"

int main() try {
  scoria::client::Instance instance;
  for (VkPhysicalDevice device : instance.physical_devices()) {
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(device, &properties);
    std::printf("device: %s\n", properties.deviceName);
  }
  for (const auto& message : instance.take_messages()) std::printf("message: %s\n", message.text.c_str());
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
