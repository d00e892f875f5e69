#include "pipeline/cache/driver/caching_compiler.h"

#include <cstdlib>
#include <stdexcept>

#include "pipeline/cache/disk/disk_cache.h"
#include "pipeline/cache/driver/memory_cache.h"
#include "pipeline/cache/spirv/unused_state.h"
#include "pipeline/cache/storage.h"
#include "pipeline/compile.h"
#include "pipeline/shader_store.h"
#include "support/error.h"

namespace scoria::pipeline::cache {
namespace {

// A set-user-id program must not run code from, or write to, a place that its caller names.
std::string variable(const char* name) {
  const char* value = secure_getenv(name);
  return value ? value : "";
}

uint64_t parse_limit(const std::string& text) try {
  return text.empty() ? DiskCache::default_limit : parse_size(text);
} catch (const Error& error) {
  fail(error.kind(), "SCORIA_CACHE_LIMIT: {}", error.what());
}

}  // namespace

Settings settings_from_environment() {
  const std::string folder = variable("SCORIA_CACHE");
  return {folder == "off" ? "" : folder, variable("SCORIA_CACHE_LIMIT"), variable(report_variable)};
}

CachingCompiler::CachingCompiler(const codegen::TargetInfo& target, const Settings& settings, Warn warn)
    : target_(target),
      shaders_(std::make_unique<ShaderStore>()),
      warn_(std::move(warn)),
      report_file_(settings.report_file) {
  if (settings.folder.empty()) return;
  try {
    disk_ = std::make_unique<DiskCache>(settings.folder, parse_limit(settings.size_limit));
  } catch (const std::runtime_error& error) {
    disk_refusal_ = fmt::format("SCORIA_CACHE is not used: {}", error.what());
    warn_(disk_refusal_);
  }
}

CachingCompiler::~CachingCompiler() = default;

std::optional<Obtained> CachingCompiler::obtain(Request request) {
  if (!request.cache && !disk_ && !explains_misses()) {
    if (!request.may_compile) return std::nullopt;
    return Obtained{compile(request.key, request.modules, shaders_.get())};
  }

  drop_unused_state(request.key, request.modules);
  std::optional<Obtained> found = find(key_id(request.key), request.cache);
  if (!found) return request.may_compile ? std::optional(Obtained{compile_and_store(request)}) : std::nullopt;
  if (explains_misses()) {
    const OutcomeKind kind = found->origin == Origin::disk_cache ? OutcomeKind::disk_hit : OutcomeKind::hit;
    report({.kind = kind}, describe(request.key, {}, found->code.source_name));
  }
  return found;
}

std::optional<Obtained> CachingCompiler::find(const Hash128& id, MemoryCache* cache) {
  if (std::optional<Code> code = cache ? cache->find(id) : std::nullopt) {
    return Obtained{std::move(*code), Origin::application_cache};
  }
  std::optional<Obtained> obtained;
  const auto take = [&](const Found& found) {
    obtained = Obtained{found.entry.code, Origin::disk_cache};
    if (cache) cache->insert(found.entry.description, found.record);
  };
  if (disk_) try_on_disk([&] { disk_->folder().use(id, take); });
  return obtained;
}

Code CachingCompiler::compile_and_store(const Request& request) {
  Entry entry = {.code = compile(request.key, request.modules, shaders_.get())};
  entry.description = describe(request.key, request.modules, entry.code.source_name);
  const Description& description = entry.description;
  if (explains_misses()) report(explain_miss(description, request.cache), description);

  const Bytes record = encode(entry);
  if (request.cache) request.cache->insert(description, record);
  if (disk_) try_on_disk([&] { disk_->store(make_header(target_), description.id, record); });
  return std::move(entry.code);
}

// The application's cache gives the reason, unless it knows nothing of the shader and there is a folder to ask.
Outcome CachingCompiler::explain_miss(const Description& wanted, const MemoryCache* cache) {
  Outcome outcome = {.kind = OutcomeKind::no_cache};
  if (!disk_refusal_.empty()) outcome = {.kind = OutcomeKind::rejected, .cause = disk_refusal_};
  if (disk_) {
    std::call_once(disk_explainer_made_, [&] {
      disk_explainer_ = std::make_unique<Explainer>();
      const auto add = [&](const Found& found) { disk_explainer_->add(found.entry.description); };
      try_on_disk([&] { disk_explainer_->add_problems(disk_->folder().read_all(add)); });
    });
    outcome = disk_explainer_->explain_miss(wanted);
    disk_explainer_->add(wanted);
  }
  if (cache && cache->explainer()) {
    Outcome own = cache->explainer()->explain_miss(wanted);
    if (own.kind != OutcomeKind::new_shader || outcome.kind == OutcomeKind::no_cache) return own;
  }
  return outcome;
}

void CachingCompiler::report(Outcome outcome, const Description& pipeline) {
  outcome.id = pipeline.id;
  outcome.source_name = pipeline.source_name;
  outcome.entry_point = pipeline.entry_point();
  try_on_disk([&] { append_outcome(report_file_, outcome); });
}

void CachingCompiler::try_on_disk(const std::function<void()>& action) {
  try {
    action();
  } catch (const std::runtime_error& error) {
    if (!has_warned_.exchange(true)) warn_(fmt::format("pipeline cache: {}", error.what()));
  }
}

}  // namespace scoria::pipeline::cache
