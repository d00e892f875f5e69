// VK_EXT_debug_utils. The loader sends its own messages to the application's messengers, and this sends the driver's.
#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "icd/generated/entry_points.h"

namespace scoria::icd {

// Prints the error if SCORIA_DEBUG has `errors`.
void print_error(const std::string& text);

// An instance's messengers. Every error and warning is also printed.
class Log {
 public:
  using Messenger = VkDebugUtilsMessengerCreateInfoEXT;

  void add(const Messenger& messenger);
  void remove(const Messenger& messenger);

  void error(const std::string& text) const;
  void warning(const std::string& text) const;
  void send(VkDebugUtilsMessageSeverityFlagBitsEXT severity, VkDebugUtilsMessageTypeFlagsEXT types,
            const VkDebugUtilsMessengerCallbackDataEXT& data) const;

  // For an error found while the instance is made, before it can have a messenger. Each hears it when it is added.
  void add_standing_error(std::string text);
  void send_standing_errors(const Messenger& messenger) const;

 private:
  std::vector<std::string> standing_errors_;
  mutable std::mutex mutex_;
  std::vector<const Messenger*> messengers_;
};

}  // namespace scoria::icd
