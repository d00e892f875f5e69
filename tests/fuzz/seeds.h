// The inputs that fuzzing starts from. All are made from what the other tests use.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tests/fuzz/targets.h"

namespace scoria::fuzz {

struct Target {
  std::string_view name;
  bool (*run)(Input);
  std::vector<std::string> seeds;
};

// Every target. Of the tests' examples it takes one in `fraction`.
std::vector<Target> seeded_targets(size_t fraction = 1);

}  // namespace scoria::fuzz
