// The features that a device has, and the check of those that a program asks for.
#pragma once

#include "codegen/backend.h"
#include "icd/generated/capabilities.h"

namespace scoria::icd {

Features supported_features(const codegen::TargetInfo& target);

// Throws ApiError, which names the first feature that is not supported.
void check_requested_features(const VkDeviceCreateInfo& info, const Features& supported);

}  // namespace scoria::icd
