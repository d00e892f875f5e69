// A device's identity, and how its subgroups and its arithmetic behave.
#pragma once

#include "codegen/backend.h"
#include "icd/generated/capabilities.h"

namespace scoria::icd {

// The patch number is that of the specification that the driver follows, whichever headers build it.
inline constexpr uint32_t supported_api_version = VK_MAKE_API_VERSION(0, 1, 3, 239);

VkPhysicalDeviceProperties make_core_properties(const codegen::TargetInfo& target);
Properties make_properties(const codegen::TargetInfo& target);

}  // namespace scoria::icd
