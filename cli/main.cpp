// The command line of `scoria`, which runs programs on the driver and inspects its shaders and pipeline caches.
#include <CLI/CLI.hpp>
#include <algorithm>

#include "cli/cache/commands.h"
#include "cli/compile/compile.h"
#include "cli/devices/devices.h"
#include "cli/exit_codes.h"
#include "cli/man_page.h"
#include "cli/opt/opt.h"
#include "cli/run/run.h"
#include "cli/terminal.h"
#include "tool_support/path_options.h"
#include "tool_support/text.h"

namespace scoria::cli {
namespace {

using Words = std::vector<std::string>;

// What the arguments ask for. It runs once all of them have been accepted.
using Action = std::function<int()>;

std::string full_name(const CLI::App& command) {
  return command.get_parent() ? full_name(*command.get_parent()) + ' ' + command.get_name() : command.get_name();
}

CLI::App& add_help(CLI::App& command) {
  const Help& help = help_for(full_name(command));
  return *command.description(std::string(help.summary) + '.')->footer(std::string(help.details));
}

// A subcommand, and the options that it owns. Each has --json.
template <typename Options>
std::pair<CLI::App&, Options&> add_command(CLI::App& parent, const char* name, int (*run)(const Options&),
                                           Action& action) {
  const auto options = std::make_shared<Options>();
  CLI::App& command = add_help(*parent.add_subcommand(name));
  command.callback([&action, run, options] { action = [run, options] { return run(*options); }; });
  command.add_flag("--json", options->json, "Report as JSON");
  return {command, *options};
}

// An option that may be repeated, with one value each time.
CLI::Option* add_list(CLI::App& command, const std::string& name, const std::function<void(const Words&)>& set,
                      const std::string& help) {
  return command.add_option_function<Words>(name, set, help)->allow_extra_args(false);
}

CLI::Option* add_list(CLI::App& command, const std::string& name, Words& values, const std::string& help) {
  return add_list(
      command, name, [&values](const Words& given) { values = given; }, help);
}

void add_device(CLI::App& command, std::string& device, const std::string& help) {
  command.add_option("-d,--device", device, help)->type_name("NAME");
}

void add_state_options(CLI::App& command, StateOptions& state) {
  add_device(command, state.device, "The device to compile for, a list to compare, or `all`; by default, cpu");
  add_list(command, "-e,--entry", state.entry_points,
           "The entry point, or one for each linked stage; by default, the only one, or main")
      ->type_name("NAME");
  const auto specialize = [&state](const Words& assignments) {
    for (const std::string_view text : assignments) {
      const size_t equals = text.find('=');
      const std::string constant(equals == std::string_view::npos ? "" : trim(text.substr(0, equals)));
      if (constant.empty()) throw CLI::ValidationError("--spec", std::string(text) + " is not NAME=VALUE or ID=VALUE");
      state.specialization.push_back({constant, std::string(trim(text.substr(equals + 1)))});
    }
  };
  add_list(command, "-s,--spec", specialize, "Set a specialization constant, by name or id; 0x gives raw bits")
      ->type_name("NAME=VALUE");
  command.add_option("--subgroup-size", state.subgroup_size, "The required subgroup size of compute shaders")
      ->type_name("N");
  command.add_option("--options", state.options, "Compile options")->type_name("LIST")->envname("SCORIA_OPTIONS");
}

void add_graphics_options(CLI::App& command, GraphicsOptions& graphics) {
  add_list(command, "--attribute", graphics.attributes, "The format of the vertex attribute at a location")
      ->type_name("N=FORMAT");
  add_list(command, "--attachment", graphics.attachments, "The format of a colour attachment, or `none`")
      ->type_name("N=FORMAT");
  command.add_option("--blend", graphics.blend, "off, alpha, premultiplied, add, or SOURCE,DESTINATION[,OP]")
      ->type_name("MODE");
  command.add_option("--samples", graphics.samples, "The samples in a pixel: 1 or 4")->type_name("N");
  command.add_flag("--sample-shading", graphics.sample_shading, "Shade each sample");
  command.add_flag("--alpha-to-coverage", graphics.alpha_to_coverage, "Turn the first colour's alpha into coverage");
  command.add_flag("--points", graphics.points, "Compile for drawing points");
}

void add_compile(CLI::App& app, Action& action) {
  auto [command, options] = add_command(app, "compile", compile, action);
  add_paths(command, "shaders", options.paths, "Files, and folders of them")->required();
  add_state_options(command, options.state);
  command.add_flag("--link", options.state.link, "Compile a vertex and a fragment shader as one pipeline");
  add_graphics_options(command, options.state.graphics);
  Views& views = options.views;
  add_list(command, "--ir-after", views.ir_after, "Show the IR after these passes, or after `all` that change it")
      ->delimiter(',')
      ->type_name("PASS");
  command.add_flag("--ir", views.final_ir, "Show the final IR");
  command.add_flag("--asm", views.disassembly, "Show the disassembly, beside the source lines");
  command.add_flag("--stats", views.statistics, "Show the statistics");
  command.add_flag("--time", views.times, "Show each pass, and the time that it took");
  add_path(command, "-o,--output", options.output, "Write the results as a cache file");
  command.add_flag("--no-validate", options.skip_validation, "Skip SPIRV-Tools' validator, as the driver does");
}

void add_opt(CLI::App& app, Action& action) {
  auto [command, options] = add_command(app, "opt", opt, action);
  add_path(command, "input", options.input, "A file of IR text; by default, stdin");
  add_list(command, "-p,--passes", options.passes, "The passes to run, in order")->type_name("LIST");
  add_device(command, options.device, "The device to lower for; by default, cpu");
  add_path(command, "-o,--output", options.output, "Write the IR here, and not to stdout");
  add_path(command, "--producer", options.producer, "For linking, the IR of the stage before");
  add_path(command, "--consumer", options.consumer, "For linking, the IR of the stage after");
  command.add_flag("--list", options.list, "List the passes and their parameters");
}

void add_devices(CLI::App& app, Action& action) {
  auto [command, options] = add_command(app, "devices", devices, action);
  add_device(command, options.device, "The devices to ask for, in place of SCORIA_DEVICE");
  add_path(command, "--compare", options.compare, "List what the driver with this manifest has and Scoria lacks");
}

CLI::App& add_run(CLI::App& app, Action& action, const Words& program) {
  auto [command, options] = add_command(app, "run", run, action);
  options.command = program;
  add_device(command, options.device, "The devices to offer, in place of SCORIA_DEVICE");
  add_path(command, "--cache", options.cache, "The folder for a cache on disk, in place of SCORIA_CACHE");
  command.add_flag("--explain-cache", options.explain_cache, "Say of each pipeline whether it hit, and if not why");
  command.add_flag("--fail-on-miss", options.fail_on_miss, "Fail unless every pipeline hit");
  add_path(command, "--report", options.report, "Write the explanation here, and not to stderr");
  return command;
}

std::pair<CLI::App&, InspectOptions&> add_inspection(CLI::App& cache, const char* name,
                                                     int (*inspect)(const InspectOptions&), Action& action) {
  auto [command, options] = add_command(cache, name, inspect, action);
  add_path(command, "cache", options.path, "A file or a folder")->required();
  return {command, options};
}

void add_diff(CLI::App& cache, Action& action) {
  auto [command, options] = add_command(cache, "diff", diff_caches, action);
  add_path(command, "before", options.before, "A file or a folder")->required();
  add_path(command, "after", options.after, "A file or a folder")->required();
}

void add_merge(CLI::App& cache, Action& action) {
  auto [command, options] = add_command(cache, "merge", merge_caches, action);
  add_paths(command, "inputs", options.inputs, "Files and folders")->required();
  add_path(command, "-o,--output", options.output, "The file or folder to add them to")->required();
  command.add_flag("--skip-damaged", options.skip_damaged, "Leave out damaged entries, and do not stop at them");
}

void add_prune(CLI::App& cache, Action& action) {
  constexpr int most_days = 36'500;
  auto [command, options] = add_command(cache, "prune", prune_cache, action);
  add_path(command, "cache", options.path, "A file or a folder")->required();
  command.add_flag("--other-builds", options.other_builds, "Remove the entries that this build would not run");
  command.add_option("--unused-days", options.unused_days, "Remove a folder's entries that were not used for so long")
      ->check(CLI::Range(1, most_days).description(""))
      ->type_name("N");
  command.add_option("--max-size", options.max_size, "Remove entries until the rest fit, as in 500M")
      ->type_name("SIZE");
  command.add_flag("-n,--dry-run", options.dry_run, "Report, and change nothing");
}

void add_cache(CLI::App& app, Action& action) {
  CLI::App& cache = add_help(*app.add_subcommand("cache"));
  add_inspection(cache, "list", list_cache, action);
  auto [show, options] = add_inspection(cache, "show", show_cache, action);
  show.add_option("entries", options.entries, "Starts of ids, or source names; by default, all")->type_name("ENTRY");
  add_inspection(cache, "verify", verify_cache, action);
  add_diff(cache, action);
  add_merge(cache, action);
  add_prune(cache, action);
}

void add_manual_sections(const CLI::App& command, std::vector<ManualSection>& sections) {
  ManualSection section = {help_for(full_name(command))};
  for (const CLI::Option* option : command.get_options()) {
    if (option == command.get_help_ptr() && command.get_parent()) continue;
    const bool shows_value = option->nonpositional() && option->get_expected() != 0;
    section.options.push_back({option->get_name(false, true) + (shows_value ? ' ' + option->get_type_name() : ""),
                               option->get_description()});
  }
  sections.push_back(section);
  for (const CLI::App* child : command.get_subcommands({})) {
    if (!child->get_group().empty()) add_manual_sections(*child, sections);
  }
}

// It is hidden: the build calls it.
void add_man_page(CLI::App& app, Action& action) {
  const Action print = [&app] {
    std::vector<ManualSection> sections;
    add_manual_sections(app, sections);
    std::fputs(man_page(sections, SCORIA_VERSION).c_str(), stdout);
    return exit_success;
  };
  app.add_subcommand("man-page")->group("")->callback([&action, print] { action = print; });
}

// CLI11 never sees these, since it would give some of them a meaning.
Words take_program(Words& arguments) {
  const auto dashes = std::ranges::find(arguments, "--");
  if (dashes == arguments.end() || arguments[0] != "run") return {};
  Words program(dashes + 1, arguments.end());
  arguments.erase(dashes, arguments.end());
  return program;
}

const CLI::App& innermost_command(const CLI::App& app) {
  const CLI::App* command = &app;
  while (!command->get_subcommands().empty()) command = command->get_subcommands()[0];
  return *command;
}

int dispatch(Words arguments) {
  Action action;
  CLI::App app("", "scoria");
  app.require_subcommand(0, 1);
  add_help(app).set_version_flag("--version", "scoria " SCORIA_VERSION);
  add_devices(app, action);
  const CLI::App& run_command = add_run(app, action, take_program(arguments));
  add_compile(app, action);
  add_opt(app, action);
  add_cache(app, action);
  add_man_page(app, action);

  try {
    std::ranges::reverse(arguments);  // CLI11 takes them from the back.
    app.parse(arguments);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    print_error(fmt::format("{}\n{}See `{} --help`.", printable(error.what()),
                            run_command.parsed() ? "The program follows --. " : "", full_name(innermost_command(app))));
    return exit_error;
  }
  if (!action) {
    std::fputs(app.help().c_str(), stderr);
    return exit_error;
  }
  const int code = action();
  if (std::fflush(stdout) != 0 || std::ferror(stdout)) fail_on_file("write", "the standard output");
  return code;
}

}  // namespace
}  // namespace scoria::cli

int main(int argc, char** argv) {
  try {
    return scoria::cli::dispatch({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    scoria::cli::print_error(error.what());
    return scoria::cli::exit_error;
  }
}
