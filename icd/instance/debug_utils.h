// VK_EXT_debug_utils. The loader sends its own messages to the application's messengers, and this sends the driver's.
#pragma once

#include <mutex>
#include <vector>

#include "icd/generated/entry_points.h"

namespace scoria::icd {

class MessengerList {
 public:
  void add(const DebugUtilsMessenger* messenger);
  void remove(const DebugUtilsMessenger* messenger);
  void send(VkDebugUtilsMessageSeverityFlagBitsEXT severity, VkDebugUtilsMessageTypeFlagsEXT types,
            const VkDebugUtilsMessengerCallbackDataEXT& data) const;

 private:
  mutable std::mutex mutex_;
  std::vector<const DebugUtilsMessenger*> messengers_;
};

// Tells the instance's messengers, and stderr if SCORIA_DEBUG has `errors`. The instance may be null.
void log_error(const Instance* instance, const char* subject, const char* cause) noexcept;

}  // namespace scoria::icd
