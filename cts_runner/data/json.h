// The two JSON files that the runner knows: a run's description and a driver's manifest.
#pragma once

#include <map>

#include "cts_runner/data/text.h"

namespace scoria::cts {

// Everything that decides a run's results. Runs with equal descriptions can continue one another.
struct RunDescription {
  unsigned fraction = 1;
  unsigned fraction_start = 1;
  std::string cases;  // A hash of the names, before the fraction is taken.
  std::map<std::string, std::string> settings;

  bool operator==(const RunDescription&) const = default;
};

RunDescription read_run_description(const Path& path);
void write_run_description(const Path& path, const RunDescription& description);

// The `library_path` of a Vulkan driver manifest.
Path read_driver_library_path(const Path& manifest);

}  // namespace scoria::cts
