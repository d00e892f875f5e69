// The drivers whose code the emulated devices' is compared with, and which of their statistics mean the same.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace scoria::bench {

// The names of executable statistics.
struct Reading {
  const char* statistic = nullptr;
  const char* less = nullptr;  // If not null, it is subtracted.
};

struct CodeMetric {
  const char* name = nullptr;
  Reading ours;
  Reading theirs;
  uint64_t granule = 1;  // Both are rounded up to a multiple.
};

struct Rival {
  const char* name = nullptr;
  const char* device = nullptr;                                  // Scoria's, for the same hardware.
  std::vector<std::pair<const char*, const char*>> environment;  // Defaults for its variables.
  // Whether each shader has a width of its own. The rival is then asked for the one that Scoria chose.
  bool chooses_width = false;
  std::vector<CodeMetric> metrics;
};

const Rival& radv();
const Rival& anv();

}  // namespace scoria::bench
