// Which random programs a test runs: its usual ones, unless the environment chooses others as docs/ir.md says.
#pragma once

#include <string>

#include "tests/random_program/random_program.h"

namespace scoria::random_program {

struct Settings {
  explicit Settings(const Options& of_target = {}, uint64_t usual_first = 0, uint64_t usual_count = usual_seed_count);

  bool is_usual = true;
  uint64_t first = 0;
  uint64_t last = 0;
  std::string without;  // As RANDOM_WITHOUT has it.
  Options options;
};

}  // namespace scoria::random_program
