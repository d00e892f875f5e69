// One deqp process: follows what it prints, and turns that into a result for each case that it reaches.
#pragma once

#include "cts_runner/data/results.h"
#include "cts_runner/deqp/process.h"

namespace scoria::cts {

// One try at one case. No baseline has been applied to its status.
struct Attempt {
  std::string name;
  Status status = Status::missing;
  float seconds = 0;
  std::string detail;
  std::string output;  // What was printed meanwhile; only the end of it, if that was much.
};

struct SessionEnd {
  // deqp went through its whole list, so it does not know the cases that it gave no result for.
  bool complete = false;
  // A crash or time-out that belongs to no case. It has no name.
  std::optional<Attempt> stray_failure;
};

struct SessionOptions {
  Seconds timeout;  // For each case, and for each pause between cases.
  size_t case_count = 0;
};

SessionEnd run_session(const Command& command, const SessionOptions& options,
                       const std::function<void(const Attempt&)>& report);

}  // namespace scoria::cts
