// The features and limits of tessellation, geometry shaders and transform feedback, which the emulated devices lack.
#pragma once

#include "icd/generated/capabilities.h"

namespace scoria::icd {

void add_primitive_stages(Features& features, VkPhysicalDeviceLimits& limits, Properties& properties);

}  // namespace scoria::icd
