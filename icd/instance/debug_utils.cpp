#include "icd/instance/debug_utils.h"

#include <cstdio>
#include <utility>

#include "icd/instance/instance.h"
#include "support/debug.h"

namespace scoria::icd {
namespace {

void send_to(const Log::Messenger& messenger, VkDebugUtilsMessageSeverityFlagBitsEXT severity,
             VkDebugUtilsMessageTypeFlagsEXT types, const VkDebugUtilsMessengerCallbackDataEXT& data) {
  if ((messenger.messageSeverity & severity) && (messenger.messageType & types)) {
    messenger.pfnUserCallback(severity, types, &data, messenger.pUserData);
  }
}

VkDebugUtilsMessengerCallbackDataEXT own_message(const std::string& text) {
  return {.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CALLBACK_DATA_EXT,
          .pMessageIdName = "Scoria",
          .pMessage = text.c_str()};
}

void send_error_to(const Log::Messenger& messenger, const std::string& text) {
  send_to(messenger, VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT, VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT,
          own_message(text));
}

}  // namespace

void print_error(const std::string& text) {
  if (debug_enabled(DebugFlag::errors)) std::fprintf(stderr, "scoria: %s\n", text.c_str());
}

void Log::add(const Messenger& messenger) {
  send_standing_errors(messenger);
  const std::lock_guard lock(mutex_);
  messengers_.push_back(&messenger);
}

void Log::remove(const Messenger& messenger) {
  const std::lock_guard lock(mutex_);
  std::erase(messengers_, &messenger);
}

void Log::error(const std::string& text) const {
  print_error(text);
  const std::lock_guard lock(mutex_);
  for (const Messenger* messenger : messengers_) send_error_to(*messenger, text);
}

void Log::warning(const std::string& text) const {
  print_error(text);
  send(VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT, VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT, own_message(text));
}

void Log::send(VkDebugUtilsMessageSeverityFlagBitsEXT severity, VkDebugUtilsMessageTypeFlagsEXT types,
               const VkDebugUtilsMessengerCallbackDataEXT& data) const {
  const std::lock_guard lock(mutex_);
  for (const Messenger* messenger : messengers_) send_to(*messenger, severity, types, data);
}

void Log::add_standing_error(std::string text) { print_error(standing_errors_.emplace_back(std::move(text))); }

void Log::send_standing_errors(const Messenger& messenger) const {
  for (const std::string& text : standing_errors_) send_error_to(messenger, text);
}

class DebugUtilsMessenger : public Object {
 public:
  DebugUtilsMessenger(Log& log, const Log::Messenger& info) : log_(log), info_(info) { log_.add(info_); }
  ~DebugUtilsMessenger() { log_.remove(info_); }

 private:
  Log& log_;
  Log::Messenger info_;
};

void api::create_debug_utils_messenger(Instance& instance, const VkDebugUtilsMessengerCreateInfoEXT& info,
                                       const VkAllocationCallbacks* callbacks, VkDebugUtilsMessengerEXT& messenger) {
  messenger = instance.create<DebugUtilsMessenger>(callbacks, instance.log(), info);
}

void api::destroy_debug_utils_messenger(Instance&, DebugUtilsMessenger* messenger,
                                        const VkAllocationCallbacks* callbacks) {
  destroy(messenger, callbacks);
}

void api::submit_debug_utils_message(Instance& instance, VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                     VkDebugUtilsMessageTypeFlagsEXT types,
                                     const VkDebugUtilsMessengerCallbackDataEXT& data) {
  instance.log().send(severity, types, data);
}

// Tags and labels are for layers and tools.
void api::set_debug_utils_object_tag(Device&, const VkDebugUtilsObjectTagInfoEXT&) {}
void api::queue_begin_debug_utils_label(Queue&, const VkDebugUtilsLabelEXT&) {}
void api::queue_insert_debug_utils_label(Queue&, const VkDebugUtilsLabelEXT&) {}
void api::queue_end_debug_utils_label(Queue&) {}
void api::cmd_begin_debug_utils_label(CommandBuffer&, const VkDebugUtilsLabelEXT&) {}
void api::cmd_insert_debug_utils_label(CommandBuffer&, const VkDebugUtilsLabelEXT&) {}
void api::cmd_end_debug_utils_label(CommandBuffer&) {}

}  // namespace scoria::icd
