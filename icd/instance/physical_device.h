// VkPhysicalDevice: one back end, and all that Vulkan can ask about it.
#pragma once

#include <span>
#include <vector>

#include "codegen/backend.h"
#include "icd/api/object.h"
#include "icd/generated/capabilities.h"

namespace scoria::icd {

class PhysicalDevice : public Object {
 public:
  PhysicalDevice(const Instance& instance, const codegen::Backend& backend);

  const Instance& instance() const { return instance_; }
  const codegen::Backend& backend() const { return backend_; }
  std::span<const VkExtensionProperties> extensions() const { return extensions_; }
  const Features& features() const { return features_; }
  const VkPhysicalDeviceProperties& core_properties() const { return core_properties_; }
  const Properties& properties() const { return properties_; }

 private:
  const Instance& instance_;
  const codegen::Backend& backend_;
  Features features_;
  VkPhysicalDeviceProperties core_properties_;
  Properties properties_;
  std::vector<VkExtensionProperties> extensions_;
};

}  // namespace scoria::icd
