// `scoria devices`: asks the Vulkan loader what Scoria offers, just as a program under `scoria run` would.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cli/devices/capabilities.h"
#include "tool_support/files.h"

namespace scoria::cli {

struct DevicesOptions {
  std::string device;  // If not empty, it replaces SCORIA_DEVICE.
  Path compare;        // If not empty, another driver's manifest.
  bool json = false;
};

struct OfferedDevice {
  std::string device;  // As in SCORIA_DEVICE.
  std::string name;
  std::string api_version;
  std::string driver_version;
  uint32_t subgroup_size = 0;
  uint32_t min_subgroup_size = 0;
  uint32_t max_subgroup_size = 0;
  std::string cache_uuid;
};

// One of Scoria's devices beside one of the other driver's.
struct Comparison {
  std::string device;
  std::string other_name;
  std::string other_api_version;
  Shortfall lacking;
};

struct DevicesReport {
  std::string manifest;
  std::vector<OfferedDevice> offered;
  std::vector<std::string> not_offered;  // This build's other devices.
  std::vector<std::string> problems;     // What the loader and the driver said.
  std::vector<Comparison> comparisons;
};

int devices(const DevicesOptions& options);

}  // namespace scoria::cli
