// A Vulkan instance on a chosen driver, which collects what the driver and the layers report.
//
// client/ is the small Vulkan client of the tests, the benchmark and the tools; the driver never links it.
// Once an Instance exists, every vk* function can be called directly, and each class gives its raw handles.
#pragma once

#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "client/result.h"

namespace scoria::client {

struct InstanceOptions {
  std::string driver_manifest;  // Becomes this process's VK_DRIVER_FILES. If empty, the environment decides.
  bool validation = false;      // Whether to load the Khronos validation layer.
  uint32_t api_version = VK_API_VERSION_1_3;
  std::vector<const char*> extensions;  // Besides VK_EXT_debug_utils, which is always enabled.
};

struct Message {
  VkDebugUtilsMessageSeverityFlagBitsEXT severity;
  VkDebugUtilsMessageTypeFlagsEXT types;
  std::string text;
};

class Instance {
 public:
  explicit Instance(const InstanceOptions& options = {});
  ~Instance();
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;

  VkInstance handle() const { return handle_; }
  std::vector<VkPhysicalDevice> physical_devices() const;

  // The warnings and errors reported since the last call.
  std::vector<Message> take_messages();

  // Unless `result` is VK_SUCCESS, throws a VulkanError that quotes the latest error message.
  void check(VkResult result, std::string_view action) const;

 private:
  static VkBool32 collect(VkDebugUtilsMessageSeverityFlagBitsEXT severity, VkDebugUtilsMessageTypeFlagsEXT types,
                          const VkDebugUtilsMessengerCallbackDataEXT* data, void* instance);

  VkInstance handle_ = VK_NULL_HANDLE;
  VkDebugUtilsMessengerEXT messenger_ = VK_NULL_HANDLE;
  mutable std::mutex messages_mutex_;
  std::vector<Message> messages_;
};

}  // namespace scoria::client
