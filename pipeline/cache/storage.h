// Caches on disk, as tools see them: a file that holds one container, or a folder with a container for each entry.
// A failure of the file system throws std::system_error, and a refused folder Error; both name the path.
#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "pipeline/cache/container.h"

namespace scoria::pipeline::cache {

// Takes a file or a folder. A folder's entries come in the order of their ids. A file of it that cannot be used counts
// as damage, unless it has a newer format, which becomes the verdict. Files that are not named as entries are ignored.
ReadResult read_cache(const std::string& path, const Visitor& visit);

// Replaces the file in one step, or leaves it as it was.
void write_cache_file(const std::string& path, const Header& header, const Records& records);

// Adds each record in one step. The folder is made if need be, and must be private to this user.
void write_cache_folder(const std::string& path, const Header& header, const Records& records);

struct PruneOptions {
  bool other_builds = false;                       // Remove the entries that this build would not run.
  std::optional<std::chrono::seconds> unused_for;  // Remove those last used longer ago. Uses are noted once an hour.
  std::optional<uint64_t> max_bytes;               // Then remove the least recently used, until the rest fit.
  bool dry_run = false;
};

struct PruneResult {
  size_t kept = 0;
  uint64_t kept_bytes = 0;
  size_t removed = 0;  // With the damaged ones.
  uint64_t removed_bytes = 0;
  size_t damaged = 0;
};

// Always removes damaged entries and what killed writers left. Safe while programs use the folder.
PruneResult prune_folder(const std::string& path, const PruneOptions& options);

// Reads a size such as "4096", "64K", "500 MiB" or "2g"; the units are powers of 1024. Throws Error.
uint64_t parse_size(std::string_view text);

}  // namespace scoria::pipeline::cache
