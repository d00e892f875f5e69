#include "client/instance.h"

#include <cstdlib>
#include <utility>

namespace scoria::client {
namespace {

// The loader gives the cause first, such as a library that does not open, and then only that it found no driver.
std::string_view first_error(const std::vector<Message>& messages) {
  for (const Message& message : messages) {
    if (message.severity == VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT) return message.text;
  }
  return {};
}

}  // namespace

Instance::Instance(const InstanceOptions& options) {
  static const VkResult loader_opened = volkInitialize();
  check(loader_opened, "opening the Vulkan loader");
  if (!options.driver_manifest.empty()) setenv("VK_DRIVER_FILES", options.driver_manifest.c_str(), 1);
  // Mesa's drivers come with a layer that loads into every program, and asks the display servers which GPU to prefer.
  setenv("NODEVICE_SELECT", "1", 0);

  const VkDebugUtilsMessengerCreateInfoEXT messenger{
      .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
      .messageSeverity =
          VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
      .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
      .pfnUserCallback = collect,
      .pUserData = this};
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = options.api_version};
  const char* const validation_layer = "VK_LAYER_KHRONOS_validation";
  std::vector<const char*> extensions = options.extensions;
  extensions.push_back(VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .pNext = &messenger,
                                  .pApplicationInfo = &application,
                                  .enabledLayerCount = options.validation ? 1U : 0U,
                                  .ppEnabledLayerNames = &validation_layer,
                                  .enabledExtensionCount = static_cast<uint32_t>(extensions.size()),
                                  .ppEnabledExtensionNames = extensions.data()};
  if (const VkResult created = vkCreateInstance(&info, nullptr, &handle_); created != VK_SUCCESS) {
    throw VulkanError(created, "vkCreateInstance", first_error(messages_));
  }

  // These are the loader's trampolines, which serve every instance and device of the process.
  volkLoadInstance(handle_);
  const VkResult result = vkCreateDebugUtilsMessengerEXT(handle_, &messenger, nullptr, &messenger_);
  if (result != VK_SUCCESS) vkDestroyInstance(handle_, nullptr);
  check(result, "vkCreateDebugUtilsMessengerEXT");
}

Instance::~Instance() {
  vkDestroyDebugUtilsMessengerEXT(handle_, messenger_, nullptr);
  vkDestroyInstance(handle_, nullptr);
}

std::vector<VkPhysicalDevice> Instance::physical_devices() const {
  uint32_t count = 0;
  check(vkEnumeratePhysicalDevices(handle_, &count, nullptr), "vkEnumeratePhysicalDevices");
  std::vector<VkPhysicalDevice> devices(count);
  check(vkEnumeratePhysicalDevices(handle_, &count, devices.data()), "vkEnumeratePhysicalDevices");
  return devices;
}

std::vector<Message> Instance::take_messages() {
  const std::lock_guard lock(messages_mutex_);
  return std::exchange(messages_, {});
}

void Instance::check(VkResult result, std::string_view action) const {
  if (result == VK_SUCCESS) return;
  const std::lock_guard lock(messages_mutex_);
  std::string_view cause;
  for (const Message& message : messages_) {
    if (message.severity == VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT) cause = message.text;
  }
  throw VulkanError(result, action, cause);
}

VkBool32 Instance::collect(VkDebugUtilsMessageSeverityFlagBitsEXT severity, VkDebugUtilsMessageTypeFlagsEXT types,
                           const VkDebugUtilsMessengerCallbackDataEXT* data, void* instance) {
  auto& self = *static_cast<Instance*>(instance);
  const std::lock_guard lock(self.messages_mutex_);
  self.messages_.push_back({severity, types, data->pMessage});
  return VK_FALSE;
}

}  // namespace scoria::client
