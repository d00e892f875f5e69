// `scoria compile`: compiles shaders as the driver would, and shows the work.
#pragma once

#include <map>
#include <optional>

#include "cli/compile/state.h"
#include "pipeline/cache/entry.h"
#include "tool_support/files.h"

namespace scoria::cli {

// What to show of each shader.
struct Views {
  std::vector<std::string> ir_after;  // Names of passes, or "all".
  bool final_ir = false;
  bool disassembly = false;
  bool statistics = false;
  bool times = false;

  bool any() const { return !ir_after.empty() || final_ir || disassembly || statistics || times; }
};

struct CompileOptions {
  std::vector<Path> paths;
  StateOptions state;
  Views views;
  Path output;  // If not empty, a cache file for the results.
  bool skip_validation = false;
  bool json = false;
};

struct PassRun {
  std::string name;
  std::string_view stage;
  bool changed = false;
  double microseconds = 0;
  std::optional<std::string> ir;  // After it, if that was asked for.
};

enum class CompileStatus : uint8_t { compiled, unsupported, failed };

inline const char* name_of(CompileStatus status) {
  return std::array{"compiled", "unsupported", "failed"}[static_cast<size_t>(status)];
}

struct ShaderReport {
  std::vector<Path> paths;  // Several if they are linked.
  std::string_view device;
  bool is_compared = false;  // With the same shader on other devices.
  CompileStatus status = CompileStatus::compiled;
  std::string error;
  std::vector<SpecializationConstant> constants;
  std::vector<PassRun> passes;  // Up to the failure, if there was one.
  std::map<ir::Stage, std::string> final_ir;
  pipeline::cache::Entry entry;
  Listing listing;

  std::string file_names() const;
  // With the device, if there are several.
  std::string label() const;
  // Of the passes alone.
  double microseconds() const;
};

int compile(const CompileOptions& options);

}  // namespace scoria::cli
