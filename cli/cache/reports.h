// What the `scoria cache` commands find, before it is printed as text or as JSON.
#pragma once

#include "cli/cache/overview.h"
#include "cli/listing.h"
#include "pipeline/cache/compare.h"

namespace scoria::cli {

struct ListedEntry {
  std::string id;
  std::string source_name;
  std::string entry_point;
  std::string device;
  std::string build;
  uint32_t code_bytes = 0;
  std::vector<std::string> stages;
};

struct ShownEntry {
  cache::Entry entry;
  Listing listing;
  std::string listing_error;  // Why there is no disassembly.
};

struct StatisticChange {
  std::string name;
  uint64_t before = 0;
  uint64_t after = 0;
};

// An entry of the second cache, and its nearest in the first.
struct EntryPair {
  cache::Description before;
  cache::Description after;
  cache::Difference difference;
  std::vector<StatisticChange> statistics;  // Those that differ.
};

struct CacheDiff {
  Overview before;
  Overview after;
  size_t same = 0;
  std::vector<EntryPair> changed;
  std::vector<cache::Description> added;
  std::vector<cache::Description> removed;
  std::vector<StatisticChange> totals;  // Over the changed pairs.
};

struct MergeReport {
  std::vector<Overview> inputs;  // With the output, if it held a cache.
  Path output;
  size_t entries = 0;
};

}  // namespace scoria::cli
