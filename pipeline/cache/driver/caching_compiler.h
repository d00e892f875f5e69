// A device's way to code: the application's cache, then SCORIA_CACHE, then the compiler. Threads may share it.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "codegen/backend.h"
#include "pipeline/code.h"
#include "pipeline/key.h"

namespace scoria::pipeline {
class ShaderStore;
}  // namespace scoria::pipeline

namespace scoria::pipeline::cache {

class DiskCache;
class Explainer;
class MemoryCache;
struct Description;
struct Outcome;

struct Settings {
  std::string folder;  // Each may be empty.
  std::string size_limit;
  std::string report_file;
};

// From SCORIA_CACHE, SCORIA_CACHE_LIMIT and SCORIA_CACHE_REPORT.
Settings settings_from_environment();

enum class Origin : uint8_t { compiler, application_cache, disk_cache };

struct Obtained {
  Code code;
  Origin origin = Origin::compiler;
};

class CachingCompiler {
 public:
  using Warn = std::function<void(const std::string&)>;

  // Trouble with the folder or the report only costs speed or a line: the first of it goes to `warn`.
  CachingCompiler(const codegen::TargetInfo& target, const Settings& settings, Warn warn);
  ~CachingCompiler();

  bool explains_misses() const { return !report_file_.empty(); }

  struct Request {
    Key key;
    Modules modules;
    MemoryCache* cache = nullptr;
    bool may_compile = true;
  };
  // None if it would have to compile, and may not. Throws as compile() does.
  std::optional<Obtained> obtain(Request request);

 private:
  std::optional<Obtained> find(const Hash128& id, MemoryCache* cache);
  Code compile_and_store(const Request& request);
  Outcome explain_miss(const Description& wanted, const MemoryCache* cache);
  void report(Outcome outcome, const Description& pipeline);
  void try_on_disk(const std::function<void()>& action);

  const codegen::TargetInfo& target_;
  std::unique_ptr<ShaderStore> shaders_;
  Warn warn_;
  std::atomic<bool> has_warned_ = false;
  std::unique_ptr<DiskCache> disk_;
  std::string disk_refusal_;
  std::string report_file_;
  std::unique_ptr<Explainer> disk_explainer_;  // Made at the first miss that is reported.
  std::once_flag disk_explainer_made_;
};

}  // namespace scoria::pipeline::cache
