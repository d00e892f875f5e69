#include "icd/api/failure.h"

#include <new>

#include "icd/commands/command_buffer.h"
#include "icd/device/device.h"
#include "icd/instance/instance.h"

namespace scoria::icd {
namespace {

struct Failure {
  VkResult result;
  const char* cause;  // Owned by the exception.
};

Failure current_failure() noexcept {
  try {
    throw;
  } catch (const ApiError& error) {
    return {error.result(), error.what()};
  } catch (const Error& error) {
    // Vulkan has no code for bad input, and allows VK_ERROR_UNKNOWN from any command.
    return {error.kind() == ErrorKind::unsupported ? VK_ERROR_FEATURE_NOT_PRESENT : VK_ERROR_UNKNOWN, error.what()};
  } catch (const engine::QueueLost& error) {
    return {VK_ERROR_DEVICE_LOST, error.what()};
  } catch (const std::bad_alloc&) {
    return {VK_ERROR_OUT_OF_HOST_MEMORY, "out of host memory"};
  } catch (const std::exception& error) {
    return {VK_ERROR_UNKNOWN, error.what()};
  } catch (...) {
    return {VK_ERROR_UNKNOWN, "an unknown exception"};
  }
}

}  // namespace

ApiError::ApiError(VkResult result, fmt::string_view format, fmt::format_args args)
    : runtime_error(fmt::vformat(format, args)), result_(result) {}

VkResult report_failure(const Instance* instance, const char* command) noexcept {
  const Failure failure = current_failure();
  try {
    const std::string text = fmt::format("{}: {}", command, failure.cause);
    instance ? instance->log().error(text) : print_error(text);
  } catch (...) {
    return VK_ERROR_OUT_OF_HOST_MEMORY;
  }
  return failure.result;
}

VkResult report_failure(const PhysicalDevice* physical_device, const char* command) noexcept {
  return report_failure(&physical_device->instance(), command);
}

VkResult report_failure(const Device* device, const char* command) noexcept {
  return report_failure(&device->physical_device(), command);
}

VkResult report_failure(const Queue* queue, const char* command) noexcept {
  return report_failure(&queue->device(), command);
}

VkResult report_failure(CommandBuffer* command_buffer, const char* command) noexcept {
  const VkResult result = report_failure(&command_buffer->device(), command);
  command_buffer->note_failure(result);
  return result;
}

}  // namespace scoria::icd
