#include "icd/instance/instance.h"

#include <algorithm>
#include <cstdlib>
#include <string_view>

#include "icd/api/structures.h"
#include "icd/instance/properties.h"
#include "icd/wsi/surface.h"
#include "pipeline/registry.h"
#include "support/comma_list.h"
#include "support/error.h"

namespace scoria::icd {
namespace {

// In the order that SCORIA_DEVICE names them.
std::vector<const codegen::Backend*> requested_backends(Log& log) {
  const char* list = std::getenv("SCORIA_DEVICE");
  std::vector<std::string_view> names = split_comma_list(list ? list : "");
  if (names.empty()) names = {"cpu"};

  std::vector<const codegen::Backend*> backends;
  const auto add = [&](const codegen::Backend* backend) {
    if (std::ranges::count(backends, backend) == 0) backends.push_back(backend);
  };
  for (const std::string_view name : names) {
    try {
      if (name == "all") {
        std::ranges::for_each(pipeline::backends(), add);
      } else {
        add(&pipeline::find_backend(name));
      }
    } catch (const Error& error) {
      log.add_standing_error(fmt::format("SCORIA_DEVICE: {}", error.what()));
    }
  }
  return backends;
}

}  // namespace

Instance::Instance(const VkInstanceCreateInfo& info)
    : extensions_({info.ppEnabledExtensionNames, info.enabledExtensionCount}, available_instance_extensions()) {
  if (info.pApplicationInfo) api_version_ = std::max(api_version_, info.pApplicationInfo->apiVersion);
  for (const codegen::Backend* backend : requested_backends(log_)) {
    if (const auto reason = backend->why_unavailable()) {
      log_.add_standing_error(fmt::format("{} is unavailable: {}", backend->info().device_name, *reason));
    } else {
      physical_devices_.push_back(std::make_unique<PhysicalDevice>(*this, *backend));
    }
  }
  if (const auto* messenger =
          find_extension<const Log::Messenger>(info, VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT)) {
    log_.send_standing_errors(*messenger);
  }
}

void api::enumerate_instance_version(uint32_t& version) { version = supported_api_version; }

VkResult api::enumerate_instance_layer_properties(OutArray<VkLayerProperties> layers) { return layers.assign_none(); }

VkResult api::enumerate_instance_extension_properties(const char* layer, OutArray<VkExtensionProperties> extensions) {
  return layer ? VK_ERROR_LAYER_NOT_PRESENT : extensions.assign(available_instance_extensions());
}

void api::create_instance(const VkInstanceCreateInfo& info, const VkAllocationCallbacks* callbacks,
                          VkInstance& instance) {
  instance = Allocator().overridden_by(callbacks).create<Instance>(info);
}

void api::destroy_instance(Instance* instance, const VkAllocationCallbacks* callbacks) { destroy(instance, callbacks); }

VkResult api::enumerate_physical_devices(Instance& instance, OutArray<VkPhysicalDevice> devices) {
  return devices.assign(instance.physical_devices(),
                        [](VkPhysicalDevice& handle, const auto& device) { handle = wrap(device.get()); });
}

VkResult api::enumerate_physical_device_groups(Instance& instance, OutArray<VkPhysicalDeviceGroupProperties> groups) {
  return groups.assign(instance.physical_devices(), [](VkPhysicalDeviceGroupProperties& group, const auto& device) {
    group = {
        .sType = group.sType, .pNext = group.pNext, .physicalDeviceCount = 1, .physicalDevices = {wrap(device.get())}};
  });
}

}  // namespace scoria::icd
