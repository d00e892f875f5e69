// Chooses the Vulkan driver that deqp will load.
#pragma once

#include "cts_runner/deqp/process.h"

namespace scoria::cts {

struct DriverOptions {
  Path manifest;       // If empty: as `variables` say, else the Scoria that came with this program, else any.
  std::string device;  // One of Scoria's.
  Environment variables;
};

struct Driver {
  Environment variables;  // All that deqp gets on top of ours.
  Path manifest;          // Empty if the choice is left to the loader.
  Path library;           // Empty if only the loader can find it.
};

Driver choose_driver(const DriverOptions& options);

}  // namespace scoria::cts
