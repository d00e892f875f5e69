// Reads and checks all of a run's inputs, before anything is started or written.
#pragma once

#include "cts_runner/commands.h"
#include "cts_runner/judge.h"

namespace scoria::cts {

struct Plan {
  Results cases;  // This fraction's.
  Patterns skips;
  Expectations expectations;
  Driver driver;
  Command deqp;
  RunDescription description;
};

Plan make_plan(const RunOptions& options);

}  // namespace scoria::cts
