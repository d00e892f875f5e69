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
#include "pipeline/stages.h"
#include "support/comma_list.h"
#include "support/error.h"

namespace scoria::cli {
namespace {

class PassRecorder final : public ir::PassRunner {
 public:
  PassRecorder(const Views& views, ShaderReport& report) : views_(views), report_(report) {}

  void before(std::string_view /*name*/, const ir::Shader& /*shader*/) override { start_ = Clock::now(); }

  void after(std::string_view name, const ir::Shader& shader, bool changed) override {
    const std::chrono::duration<double, std::micro> time = Clock::now() - start_;
    PassRun& run = report_.passes.emplace_back(
        PassRun{std::string(name), pipeline::kind_of(shader.info.stage).name, changed, time.count()});
    if (is_chosen(name) || (changed && is_chosen("all"))) run.ir = ir::print_shader(shader);
    if (changed && views_.final_ir) report_.final_ir[shader.info.stage] = ir::print_shader(shader);
  }

 private:
  using Clock = std::chrono::steady_clock;

  bool is_chosen(std::string_view name) const { return std::ranges::count(views_.ir_after, name) > 0; }

  const Views& views_;
  ShaderReport& report_;
  Clock::time_point start_;
};

// The validator also refuses what is merely newer than itself, such as a recent extension.
void validate(std::span<const uint32_t> spirv) {
  try {
    shader_source::validate(spirv);
  } catch (const Error& error) {
    fail(error.kind(), "SPIRV-Tools' validator, which --no-validate skips, says: {}", error.what());
  }
}

ShaderReport compile_files(const std::vector<Path>& paths, const StateOptions& state, const CompileOptions& options) {
  ShaderReport report = {.paths = paths, .device = pipeline::find_backend(state.device).info().name};
  try {
    std::vector<Module> modules;
    Sources sources;
    for (const Path& path : paths) {
      Module& module = modules.emplace_back(Module{.spirv = load_shader(path)});
      ModuleInterface& interface = module.interface = read_interface(module.spirv);
      report.constants.insert(report.constants.end(), interface.constants.begin(), interface.constants.end());
      sources.merge(interface.sources);
    }
    const std::vector<ChosenStage> stages = choose_stages(state, modules);
    if (!options.skip_validation) std::ranges::for_each(modules, validate, &Module::spirv);
    const pipeline::Key key = make_key(state, stages);

    PassRecorder recorder(options.views, report);
    auto& [description, code] = report.entry;
    code = pipeline::compile(key, spirv_of(stages), recorder);
    description =
        cache::describe(key, spirv_of(stages), code.source_name.empty() ? report.file_names() : code.source_name);
    std::erase_if(report.final_ir, [&kept = code.stages](const auto& text) {
      return std::ranges::count(kept, pipeline::kind_of(text.first).bit, &pipeline::StageCode::stage) == 0;
    });
    if (options.views.disassembly) report.listing = make_listing(pipeline::find_backend(key.target), code, sources);
  } catch (const Error& error) {
    report.status = error.kind() == ErrorKind::unsupported ? CompileStatus::unsupported : CompileStatus::failed;
    report.error = error.what();
  }
  return report;
}

// One for each device that is named. A subgroup size need suit only one of them.
std::vector<StateOptions> state_for_each_device(const StateOptions& asked) {
  std::vector<StateOptions> states;
  const auto add = [&](std::string_view name) {
    if (std::ranges::count(states, name, &StateOptions::device) == 0) states.emplace_back(asked).device = name;
  };
  for (const std::string_view name : split_comma_list(asked.device)) {
    if (name != "all") add(name);
    for (const codegen::Backend* backend : pipeline::backends()) {
      if (name == "all") add(backend->info().name);
    }
  }
  if (states.empty()) states.push_back(asked);
  const auto has_size = [&](const StateOptions& state) {
    const codegen::TargetInfo& target = pipeline::find_backend(state.device).info();
    return asked.subgroup_size >= target.min_subgroup_size && asked.subgroup_size <= target.max_subgroup_size;
  };
  const bool suits_one = std::ranges::count_if(states, has_size) > 0;
  for (const StateOptions& state : states) {
    if (!suits_one || has_size(state)) check_state(state);
  }
  return states;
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
  const cache::Header header = cache::make_header(pipeline::find_backend(reports[0].device).info());
  cache::write_cache_file(options.output, header, records);
}

}  // namespace

std::string ShaderReport::label() const {
  return is_compared ? fmt::format("{} on {}", file_names(), device) : file_names();
}

std::string ShaderReport::file_names() const {
  return joined(std::vector<std::string>(paths.begin(), paths.end()), pipeline::name_separator);
}

double ShaderReport::microseconds() const {
  double total = 0;
  for (const PassRun& pass : passes) total += pass.microseconds;
  return total;
}

int compile(const CompileOptions& options) {
  const std::vector<StateOptions> states = state_for_each_device(options.state);
  const bool compares = states.size() > 1;
  if (compares && !options.output.empty()) {
    fail(ErrorKind::invalid_input, "a cache file is for one device, so --output takes only one --device");
  }
  check_output(options.output);
  const std::vector<Path> paths = find_shaders(options.paths);
  const bool are_named = paths == options.paths;
  std::vector<std::vector<Path>> pipelines;
  if (!options.state.link) {
    for (const Path& path : paths) pipelines.push_back({path});
  } else {
    pipelines = are_named && paths.size() == 2 ? std::vector<std::vector<Path>>{paths} : group_by_name(paths);
  }
  const bool is_batch = pipelines.size() > 1 || !are_named;
  Views views = options.views;
  views.statistics |= (compares || !is_batch) && !views.any();

  std::vector<ShaderReport> reports;
  for (const std::vector<Path>& files : pipelines) {
    for (const StateOptions& state : states)
      reports.emplace_back(compile_files(files, state, options)).is_compared = compares;
    if (!options.json) print_reports(std::span(reports).last(states.size()), views);
  }
  const auto compiled = std::ranges::count(reports, CompileStatus::compiled, &ShaderReport::status);
  if (compiled > 0) check_names_were_found(options, reports);
  if (compiled > 0 && !options.output.empty()) write_cache(options, reports);

  if (options.json) {
    print_json(reports, views);
  } else if (is_batch) {
    for (const StateOptions& state : states) print_summary(reports, state.device);
  }
  return compiled == std::ssize(reports) ? exit_success : exit_finding;
}

}  // namespace scoria::cli
