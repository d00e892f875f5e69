// Asks a device for every feature and limit that our Vulkan headers know.
#pragma once

#include "cli/devices/capabilities.h"
#include "client/instance.h"

namespace scoria::cli {

// The device's driver must be the only one that the loader is told of.
Capabilities ask_capabilities(const client::Instance& instance, VkPhysicalDevice device);

}  // namespace scoria::cli
