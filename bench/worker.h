// Measures in a fresh process: this program, started again as `bench --worker FOLDER`. The two sides exchange
// SPIR-V and results through files in that folder, so that glslang and other drivers' results use none of its memory.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "bench/measure.h"
#include "bench/scenes/scene.h"

namespace scoria::bench {

struct Driver {
  std::string name;
  std::string manifest;
  std::vector<std::string> environment;  // Each is NAME=VALUE.
};

// A temporary folder, and the workers that use it.
class WorkerFolder {
 public:
  WorkerFolder();
  ~WorkerFolder();
  WorkerFolder(const WorkerFolder&) = delete;
  WorkerFolder& operator=(const WorkerFolder&) = delete;

  std::filesystem::path operator/(const std::string& name) const { return path_ / name; }
  // `name` says what the worker measures.
  Sample run(const std::string& name, const Driver& driver, unsigned runs) const;

 private:
  std::filesystem::path path_;
};

// A worker's last act.
void write_sample(const std::filesystem::path& folder, const Sample& sample);

// The parent's side of measuring a workload or a scene.
class WorkerJob {
 public:
  explicit WorkerJob(const Workload& workload);
  explicit WorkerJob(const Scene& scene);

  Sample run(const Driver& driver, unsigned runs) const { return folder_.run(name_, driver, runs); }

  // What the latest worker computed.
  std::vector<uint32_t> result() const;

 private:
  std::string name_;
  WorkerFolder folder_;
};

// The worker's side.
void work(const std::filesystem::path& folder, const std::string& manifest, const Workload& workload, unsigned runs);
void work(const std::filesystem::path& folder, const std::string& manifest, const Scene& scene, unsigned runs);

}  // namespace scoria::bench
