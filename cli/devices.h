// `scoria devices`: asks the Vulkan loader what Scoria offers, just as a program under `scoria run` would.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace scoria::cli {

struct DevicesOptions {
  std::string device;  // If not empty, it replaces SCORIA_DEVICE.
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

struct DevicesReport {
  std::string manifest;
  std::vector<OfferedDevice> offered;
  std::vector<std::string> not_offered;  // This build's other devices.
  std::vector<std::string> problems;     // What the loader and the driver said.
};

int devices(const DevicesOptions& options);

}  // namespace scoria::cli
