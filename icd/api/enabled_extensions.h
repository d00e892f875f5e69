// The extensions that a program asked for when it made an instance or a device.
#pragma once

#include <vulkan/vulkan_core.h>

#include <span>
#include <string_view>
#include <vector>

namespace scoria::icd {

// Null if there is none of that name.
const VkExtensionProperties* find_offered(std::span<const VkExtensionProperties> offered, std::string_view name);

class EnabledExtensions {
 public:
  // Throws ApiError for a name that is not offered.
  EnabledExtensions(std::span<const char* const> names, std::span<const VkExtensionProperties> offered);

  bool contains(std::string_view name) const;

 private:
  std::vector<std::string_view> names_;
};

}  // namespace scoria::icd
