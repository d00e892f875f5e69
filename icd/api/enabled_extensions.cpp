#include "icd/api/enabled_extensions.h"

#include <algorithm>

#include "icd/api/failure.h"

namespace scoria::icd {

const VkExtensionProperties* find_offered(std::span<const VkExtensionProperties> offered, std::string_view name) {
  const auto found = std::ranges::find(offered, name, &VkExtensionProperties::extensionName);
  return found == offered.end() ? nullptr : &*found;
}

EnabledExtensions::EnabledExtensions(std::span<const char* const> names,
                                     std::span<const VkExtensionProperties> offered) {
  for (const char* name : names) {
    const VkExtensionProperties* extension = find_offered(offered, name);
    if (!extension) fail(VK_ERROR_EXTENSION_NOT_PRESENT, "Scoria does not offer {}", name);
    names_.emplace_back(extension->extensionName);
  }
}

bool EnabledExtensions::contains(std::string_view name) const {
  return std::ranges::find(names_, name) != names_.end();
}

}  // namespace scoria::icd
