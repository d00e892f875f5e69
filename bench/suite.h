// Runs the chosen workloads in interleaved rounds, and checks that the drivers agree.
#pragma once

#include <string>
#include <vector>

#include "bench/report.h"
#include "bench/worker.h"

namespace scoria::bench {

struct SuiteOptions {
  Driver scoria;
  std::vector<Driver> peers;       // The first one's pictures are the reference.
  std::vector<std::string> names;  // Of workloads, scenes and scaling measurements.
  unsigned rounds = 5;             // Fresh processes for each driver and workload.
  unsigned runs = 3;               // Timed runs in each process.
  std::string picture_folder;      // If not empty, it gets SCENE-DRIVER.png.
};

// The kernels, the scenes and the scaling measurements.
std::vector<std::string> default_names();
// The further ones, which are measured only if they are named.
std::vector<std::string> other_names();

Report run_suite(const SuiteOptions& options);

// One round on Scoria alone, with no child process, for profilers and debuggers. It takes only workloads and scenes.
Report run_in_process(const SuiteOptions& options);

}  // namespace scoria::bench
