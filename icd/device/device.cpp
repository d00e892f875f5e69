#include "icd/device/device.h"

#include <system_error>

#include "icd/api/failure.h"
#include "icd/instance/features.h"
#include "icd/instance/instance.h"
#include "pipeline/options.h"

namespace scoria::icd {

Device::Device(const PhysicalDevice& physical_device, const VkDeviceCreateInfo& info) try
    : physical_device_(physical_device),
      extensions_({info.ppEnabledExtensionNames, info.enabledExtensionCount}, physical_device.extensions()),
      compile_options_(pipeline::options_from_environment()),
      compiler_(backend().info(), pipeline::cache::settings_from_environment(),
                [&log = physical_device.instance().log()](const std::string& text) { log.warning(text); }),
      queue_(*this, engine::default_thread_options()) {
} catch (const Error& bad_variable) {
  fail(VK_ERROR_INITIALIZATION_FAILED, "{}", bad_variable.what());
} catch (const std::system_error& error) {
  fail(VK_ERROR_INITIALIZATION_FAILED, "cannot start a thread: {}", error.what());
}

void api::create_device(PhysicalDevice& physical_device, const VkDeviceCreateInfo& info,
                        const VkAllocationCallbacks* callbacks, VkDevice& device) {
  check_requested_features(info, physical_device.features());
  device = physical_device.instance().create<Device>(callbacks, physical_device, info);
}

void api::destroy_device(Device* device, const VkAllocationCallbacks* callbacks) { destroy(device, callbacks); }

void api::get_device_queue(Device& device, uint32_t /*family*/, uint32_t /*index*/, VkQueue& queue) {
  queue = wrap(&device.queue());
}

// The only flag asks for a protected queue, and there is none.
void api::get_device_queue2(Device& device, const VkDeviceQueueInfo2& info, VkQueue& queue) {
  queue = info.flags == 0 ? wrap(&device.queue()) : VK_NULL_HANDLE;
}

void api::device_wait_idle(Device& device) { device.engine().wait_idle(); }

}  // namespace scoria::icd
