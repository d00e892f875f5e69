// VkInstance: what the program enabled, its messengers, and the physical devices that SCORIA_DEVICE chooses.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "icd/api/enabled_extensions.h"
#include "icd/api/object.h"
#include "icd/instance/debug_utils.h"
#include "icd/instance/physical_device.h"

namespace scoria::icd {

class Instance : public Object {
 public:
  static constexpr VkSystemAllocationScope allocation_scope = VK_SYSTEM_ALLOCATION_SCOPE_INSTANCE;

  explicit Instance(const VkInstanceCreateInfo& info);

  // The newest version that the program said it would use.
  uint32_t api_version() const { return api_version_; }
  const EnabledExtensions& extensions() const { return extensions_; }
  Log& log() { return log_; }
  const Log& log() const { return log_; }
  std::span<const std::unique_ptr<PhysicalDevice>> physical_devices() const { return physical_devices_; }

 private:
  uint32_t api_version_ = VK_API_VERSION_1_0;
  EnabledExtensions extensions_;
  Log log_;
  std::vector<std::unique_ptr<PhysicalDevice>> physical_devices_;
};

}  // namespace scoria::icd
