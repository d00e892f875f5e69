// How an entry point fails: it throws, and its thunk turns the exception into a VkResult and a debug message.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "icd/generated/entry_points.h"
#include "support/error.h"

namespace scoria::icd {

// For a failure whose result code the specification fixes.
class ApiError : public std::runtime_error {
 public:
  ApiError(VkResult result, fmt::string_view format, fmt::format_args args);
  VkResult result() const { return result_; }

 private:
  VkResult result_;
};

using scoria::fail;

template <typename... Args>
[[noreturn]] void fail(VkResult result, fmt::format_string<Args...> format, Args&&... args) {
  throw ApiError(result, format, fmt::make_format_args(args...));
}

inline constexpr const Instance* no_instance = nullptr;

// These report the exception that is being handled, and return its result code.
VkResult report_failure(const Instance* instance, const char* command) noexcept;
VkResult report_failure(const PhysicalDevice* physical_device, const char* command) noexcept;
VkResult report_failure(const Device* device, const char* command) noexcept;
VkResult report_failure(const Queue* queue, const char* command) noexcept;
// The command buffer keeps the code, for vkEndCommandBuffer.
VkResult report_failure(CommandBuffer* command_buffer, const char* command) noexcept;

}  // namespace scoria::icd
