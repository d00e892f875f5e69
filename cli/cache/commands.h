// The `scoria cache` commands. Each path is a file of vkGetPipelineCacheData's bytes, or a folder of SCORIA_CACHE.
#pragma once

#include <string>
#include <vector>

#include "tool_support/files.h"

namespace scoria::cli {

struct InspectOptions {
  Path path;
  std::vector<std::string> entries;  // For `show`: starts of ids, or source names. If empty, all.
  bool json = false;
};

int list_cache(const InspectOptions& options);
int show_cache(const InspectOptions& options);
int verify_cache(const InspectOptions& options);

struct DiffOptions {
  Path before;
  Path after;
  bool json = false;
};

int diff_caches(const DiffOptions& options);

struct MergeOptions {
  std::vector<Path> inputs;
  Path output;
  bool skip_damaged = false;
  bool json = false;
};

int merge_caches(const MergeOptions& options);

struct PruneOptions {
  Path path;
  bool other_builds = false;
  uint32_t unused_days = 0;  // 0 is no limit,
  std::string max_size;      // and so is an empty size.
  bool dry_run = false;
  bool json = false;
};

int prune_cache(const PruneOptions& options);

}  // namespace scoria::cli
