#include "cli/compile/compile.h"

#include <algorithm>
#include <chrono>
#include <set>

#include "cli/cache/overview.h"
#include "cli/compile/report.h"
#include "cli/compile/shader_file.h"
#include "cli/exit_codes.h"
#include "cli/json.h"
#include "cli/terminal.h"
#include "ir/passes/pass_runner.h"
#include "ir/text/print.h"
#include "pipeline/cache/storage.h"
#include "pipeline/compile.h"
#include "pipeline/registry.h"
#include "support/error.h"

namespace scoria::cli {
namespace {

class PassRecorder final : public ir::PassRunner {
 public:
  PassRecorder(const Views& views, ShaderReport& report) : views_(views), report_(report) {}

  void before(std::string_view /*name*/, const ir::Shader& /*shader*/) override { start_ = Clock::now(); }

  void after(std::string_view name, const ir::Shader& shader, bool changed) override {
    const std::chrono::duration<double, std::micro> time = Clock::now() - start_;
    PassRun& run = report_.passes.emplace_back(PassRun{std::string(name), changed, time.count()});
    if (is_chosen(name) || (changed && is_chosen("all"))) run.ir = ir::print_shader(shader);
    if (changed && views_.final_ir) report_.final_ir = ir::print_shader(shader);
  }

 private:
  using Clock = std::chrono::steady_clock;

  bool is_chosen(std::string_view name) const { return std::ranges::count(views_.ir_after, name) > 0; }

  const Views& views_;
  ShaderReport& report_;
  Clock::time_point start_;
};

// The validator also refuses what is merely newer than itself, such as a module that names Slang as its language.
void validate(std::span<const uint32_t> spirv) {
  try {
    shader_source::validate(spirv);
  } catch (const Error& error) {
    fail(error.kind(), "SPIRV-Tools' validator, which --no-validate skips, says: {}", error.what());
  }
}

ShaderReport compile_file(const Path& path, const CompileOptions& options) {
  ShaderReport report = {.path = path};
  try {
    const shader_source::Spirv spirv = load_shader(path);
    ModuleInterface interface = read_interface(spirv);
    report.constants = interface.constants;
    const pipeline::Key key = make_key(options.state, interface, spirv);
    if (!options.skip_validation) validate(spirv);
    PassRecorder recorder(options.views, report);
    auto& [description, binary] = report.entry;
    binary = pipeline::compile(key, spirv, recorder);
    description = cache::describe(key, spirv, binary.source_name.empty() ? path.native() : binary.source_name);
    if (options.views.disassembly) {
      report.listing = make_listing(pipeline::find_backend(key.target), binary, std::move(interface.sources));
    }
  } catch (const Error& error) {
    report.status = error.kind() == ErrorKind::unsupported ? CompileStatus::unsupported : CompileStatus::failed;
    report.error = error.what();
  }
  return report;
}

// A constant or a pass may apply to only some of the shaders. One that applies to none was mistyped.
void check_names_were_found(const CompileOptions& options, std::span<const ShaderReport> reports) {
  std::set<std::string> constants;
  std::set<std::string> passes = {"all"};
  for (const ShaderReport& report : reports) {
    for (const SpecializationConstant& constant : report.constants) {
      constants.insert(std::to_string(constant.id));
      if (!constant.name.empty()) constants.insert(constant.name);
    }
    for (const PassRun& pass : report.passes) passes.insert(pass.name);
  }
  const auto check = [](const std::string& name, const std::set<std::string>& known, std::string_view what) {
    if (known.contains(name)) return;
    fail(ErrorKind::invalid_input, "there is no {} '{}'; there are: {}", what, name,
         known.empty() ? "none" : joined(known));
  };
  for (const Assignment& assignment : options.state.specialization) {
    check(assignment.constant, constants, "specialization constant");
  }
  for (const std::string& name : options.views.ir_after) check(name, passes, "pass");
}

void check_output(const Path& output) {
  if (!std::filesystem::exists(output)) return;
  if (std::filesystem::is_regular_file(output) && read_cache(output, [](const cache::Found&) {}).is_ours()) return;
  fail(ErrorKind::invalid_input, "{} is not one of Scoria's cache files, so it is not replaced", output.native());
}

void write_cache(const CompileOptions& options, std::span<const ShaderReport> reports) {
  cache::Records records;
  for (const ShaderReport& report : reports) {
    if (report.status == CompileStatus::compiled) records[report.entry.description.id] = cache::encode(report.entry);
  }
  const cache::Header header = cache::make_header(pipeline::find_backend(options.state.device).info());
  cache::write_cache_file(options.output, header, records);
}

}  // namespace

double ShaderReport::microseconds() const {
  double total = 0;
  for (const PassRun& pass : passes) total += pass.microseconds;
  return total;
}

int compile(const CompileOptions& options) {
  check_state(options.state);
  check_output(options.output);
  const std::vector<Path> paths = find_shaders(options.paths);
  const bool is_batch = paths.size() > 1 || paths != options.paths;
  Views views = options.views;
  views.statistics |= !is_batch && !views.any();

  std::vector<ShaderReport> reports;
  for (const Path& path : paths) {
    reports.push_back(compile_file(path, options));
    if (!options.json) print_report(reports.back(), views);
  }
  const auto compiled = std::ranges::count(reports, CompileStatus::compiled, &ShaderReport::status);
  if (compiled > 0) check_names_were_found(options, reports);
  if (compiled > 0 && !options.output.empty()) write_cache(options, reports);

  if (options.json) {
    print_json(reports, views);
  } else if (is_batch) {
    print_summary(reports);
  }
  return compiled == std::ssize(reports) ? exit_success : exit_finding;
}

}  // namespace scoria::cli
