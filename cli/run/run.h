// `scoria run`: runs a program on Scoria, and on request says how its pipelines fared in the cache.
#pragma once

#include <string>
#include <vector>

#include "tool_support/files.h"

namespace scoria::cli {

struct RunOptions {
  std::vector<std::string> command;
  std::string device;  // Each of these, if not empty, replaces its SCORIA_* variable.
  Path cache;
  bool explain_cache = false;
  bool fail_on_miss = false;
  Path report;  // If empty, stderr: stdout is the program's.
  bool json = false;
};

int run(const RunOptions& options);

}  // namespace scoria::cli
