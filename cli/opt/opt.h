// `scoria opt`: runs chosen passes over the IR's text form.
#pragma once

#include <string>
#include <vector>

#include "tool_support/files.h"

namespace scoria::cli {

struct OptOptions {
  Path input = "-";
  Path output;  // If empty, the standard output.
  Path producer;
  Path consumer;
  std::vector<std::string> passes;  // Comma lists.
  std::string device = "cpu";
  bool list = false;
  bool json = false;
};

struct OptReport {
  struct Pass {
    std::string_view name;
    bool changed = false;
  };
  std::vector<Pass> passes;
  std::string ir;
};

int opt(const OptOptions& options);

}  // namespace scoria::cli
