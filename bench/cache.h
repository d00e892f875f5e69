// How much sooner a new process has the kernels' pipelines from a warm cache than from none.
#pragma once

#include <filesystem>
#include <string>

#include "bench/report.h"

namespace scoria::bench {

inline constexpr const char* application_cache_scaling = "cache";
inline constexpr const char* disk_cache_scaling = "disk_cache";

inline bool is_cache_scaling(const std::string& name) {
  return name == application_cache_scaling || name == disk_cache_scaling;
}

// The parent's side.
Scaling scale_cache(const std::string& name, const std::string& manifest, unsigned rounds);

// The worker's side.
void time_pipelines(const std::filesystem::path& folder, const std::string& manifest);

}  // namespace scoria::bench
