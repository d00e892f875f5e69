#include "icd/instance/debug_utils.h"

#include <fmt/core.h>

#include <cstdio>
#include <string>

#include "icd/instance/instance.h"
#include "support/debug.h"

namespace scoria::icd {

class DebugUtilsMessenger : public Object {
 public:
  DebugUtilsMessenger(MessengerList& list, const VkDebugUtilsMessengerCreateInfoEXT& info) : list_(list), info_(info) {
    list_.add(this);
  }
  ~DebugUtilsMessenger() { list_.remove(this); }

  void send(VkDebugUtilsMessageSeverityFlagBitsEXT severity, VkDebugUtilsMessageTypeFlagsEXT types,
            const VkDebugUtilsMessengerCallbackDataEXT& data) const {
    if ((info_.messageSeverity & severity) && (info_.messageType & types)) {
      info_.pfnUserCallback(severity, types, &data, info_.pUserData);
    }
  }

 private:
  MessengerList& list_;
  VkDebugUtilsMessengerCreateInfoEXT info_;
};

void MessengerList::add(const DebugUtilsMessenger* messenger) {
  const std::lock_guard lock(mutex_);
  messengers_.push_back(messenger);
}

void MessengerList::remove(const DebugUtilsMessenger* messenger) {
  const std::lock_guard lock(mutex_);
  std::erase(messengers_, messenger);
}

void MessengerList::send(VkDebugUtilsMessageSeverityFlagBitsEXT severity, VkDebugUtilsMessageTypeFlagsEXT types,
                         const VkDebugUtilsMessengerCallbackDataEXT& data) const {
  const std::lock_guard lock(mutex_);
  for (const DebugUtilsMessenger* messenger : messengers_) messenger->send(severity, types, data);
}

void log_error(const Instance* instance, const char* subject, const char* cause) noexcept try {
  const std::string text = fmt::format("{}: {}", subject, cause);
  if (debug_enabled(DebugFlag::errors)) std::fprintf(stderr, "scoria: %s\n", text.c_str());
  if (!instance) return;
  instance->messengers().send(VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
                              VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT,
                              {.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CALLBACK_DATA_EXT,
                               .pMessageIdName = "Scoria",
                               .pMessage = text.c_str()});
} catch (...) {
  // With no memory for the text, the result code must speak alone.
}

void api::create_debug_utils_messenger(Instance& instance, const VkDebugUtilsMessengerCreateInfoEXT& info,
                                       const VkAllocationCallbacks* callbacks, VkDebugUtilsMessengerEXT& messenger) {
  messenger = instance.create<DebugUtilsMessenger>(callbacks, instance.messengers(), info);
}

void api::destroy_debug_utils_messenger(Instance&, DebugUtilsMessenger* messenger,
                                        const VkAllocationCallbacks* callbacks) {
  destroy(messenger, callbacks);
}

void api::submit_debug_utils_message(Instance& instance, VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                     VkDebugUtilsMessageTypeFlagsEXT types,
                                     const VkDebugUtilsMessengerCallbackDataEXT& data) {
  instance.messengers().send(severity, types, data);
}

// Names, tags and labels are for layers and tools. The driver's messages mention none.
void api::set_debug_utils_object_name(Device&, const VkDebugUtilsObjectNameInfoEXT&) {}
void api::set_debug_utils_object_tag(Device&, const VkDebugUtilsObjectTagInfoEXT&) {}
void api::queue_begin_debug_utils_label(Queue&, const VkDebugUtilsLabelEXT&) {}
void api::queue_insert_debug_utils_label(Queue&, const VkDebugUtilsLabelEXT&) {}
void api::queue_end_debug_utils_label(Queue&) {}
void api::cmd_begin_debug_utils_label(CommandBuffer&, const VkDebugUtilsLabelEXT&) {}
void api::cmd_insert_debug_utils_label(CommandBuffer&, const VkDebugUtilsLabelEXT&) {}
void api::cmd_end_debug_utils_label(CommandBuffer&) {}

}  // namespace scoria::icd
