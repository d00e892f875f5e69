// The limits that every device reports. Those that the driver also relies on have names.
#pragma once

#include <cstdint>

#include "icd/generated/capabilities.h"

namespace scoria::icd {

inline constexpr uint32_t max_buffer_range = UINT32_MAX;
inline constexpr uint32_t max_descriptors = 1 << 20;  // Of each type, in a set or a pipeline layout.

VkPhysicalDeviceLimits make_core_limits();
void add_limits(Properties& properties);

}  // namespace scoria::icd
