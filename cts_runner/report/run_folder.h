// The folder that holds a run. docs/cts_runner.md gives the formats, which later releases must go on reading.
#pragma once

#include <cstdio>

#include "cts_runner/data/json.h"
#include "cts_runner/data/results.h"

namespace scoria::cts {

enum class Overwrite : uint8_t { no, yes };

// A run being written. No other process can write to it meanwhile.
class RunFolder {
 public:
  // Creates the folder if need be. One that holds a different run is refused, or else cleared of that run.
  RunFolder(const Path& path, const RunDescription& description, Overwrite overwrite);
  ~RunFolder();

  // Visits the results that were appended before, by an earlier process too.
  void replay(const std::function<void(const Result&)>& visit) const;

  // Stores a result, so that it survives this process.
  void append(const Result& result);

  void finish(const Results& results) const;

  // Copies the logs of another run into this one.
  void import_logs(const Path& run) const;

  Path log(std::string_view case_name, std::string_view extension) const;
  Path scratch() const;

 private:
  struct Close {
    void operator()(FILE* file) const { std::fclose(file); }
  };
  using File = std::unique_ptr<FILE, Close>;

  void check_holds_no_other_run(const RunDescription& description) const;
  void clear() const;

  Path path_;
  File lock_;
  File details_;
};

struct StoredRun {
  Results results;
  std::optional<RunDescription> description;  // Only our own folders have one.
};

// Reads the folder of a finished run, ours or deqp-runner's, or a single file of results.
StoredRun read_run(const Path& path);

}  // namespace scoria::cts
