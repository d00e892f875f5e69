// The runner's commands. Each returns the program's exit code, and throws when it cannot do its work.
#pragma once

#include "cts_runner/deqp/driver.h"
#include "cts_runner/report/run_folder.h"

namespace scoria::cts {

inline constexpr int exit_success = 0;
inline constexpr int exit_unexpected = 1;
inline constexpr int exit_error = 2;
inline constexpr int exit_signal_base = 128;

struct RunOptions {
  Path deqp;
  std::vector<std::string> deqp_arguments;
  DriverOptions driver;
  std::vector<Path> case_lists;
  std::vector<std::string> include_tests;
  unsigned fraction = 1;
  unsigned fraction_start = 1;
  Path baseline;
  std::vector<Path> skips;
  std::vector<Path> flakes;
  Path output;
  Overwrite overwrite = Overwrite::no;
  unsigned jobs = 0;  // 0 is one for each processor.
  unsigned batch_size = 500;
  unsigned retries = 1;
  double timeout = 60;
};

int run(const RunOptions& options);

// Prints the runs' totals and the cases on which they differ.
int compare(std::span<const Path> runs);

// Joins runs of different cases into one.
int merge(std::span<const Path> runs, const Path& output, Overwrite overwrite);

// Ends `run` and `merge` alike: writes the reports, prints the summary and gives the exit code.
int conclude(const RunFolder& folder, const Results& results);

}  // namespace scoria::cts
