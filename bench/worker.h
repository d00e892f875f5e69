// Measures in a fresh process: this program, started again as `bench --worker FOLDER`. The two sides exchange
// SPIR-V and results through files in that folder, so that glslang and other drivers' results use none of its memory.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "bench/measure.h"

namespace scoria::bench {

struct Driver {
  std::string name;
  std::string manifest;
  std::vector<std::string> environment;  // Each is NAME=VALUE.
};

// The parent's side. It owns the folder.
class WorkerJob {
 public:
  explicit WorkerJob(const Workload& workload);
  ~WorkerJob();
  WorkerJob(const WorkerJob&) = delete;
  WorkerJob& operator=(const WorkerJob&) = delete;

  Sample run(const Driver& driver, unsigned runs) const;

  // What the latest worker computed.
  std::vector<uint32_t> result() const;

 private:
  const Workload& workload_;
  std::filesystem::path folder_;
};

// The worker's side.
void work(const std::filesystem::path& folder, const std::string& manifest, const Workload& workload, unsigned runs);

}  // namespace scoria::bench
