// The limits that a device reports. Those that the driver also relies on have names.
#pragma once

#include <cstdint>

#include "codegen/backend.h"
#include "icd/generated/capabilities.h"

namespace scoria::icd {

inline constexpr uint32_t max_buffer_range = UINT32_MAX;

VkPhysicalDeviceLimits make_core_limits(const codegen::TargetInfo& target);
void add_limits(Properties& properties, const codegen::TargetInfo& target);

}  // namespace scoria::icd
