// The command line of cts_runner, which runs the Khronos conformance suite on any Vulkan driver.
#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "cts_runner/commands.h"
#include "tool_support/path_options.h"

namespace scoria::cts {
namespace {

constexpr const char* run_help = R"(Arguments after -- go to deqp. The word `run` may be left out.
The same command resumes a run that was interrupted.

Examples:
  cts_runner run --deqp cts/deqp-vk --caselist vk-default.txt --output out
  cts_runner run --deqp cts/deqp-vk --caselist vk-default.txt --output lavapipe \
      --driver lvp_icd.x86_64.json --include-tests '^dEQP-VK\.compute\.'
  cts_runner run --deqp cts/deqp-vk --caselist vk-default.txt --output part2 \
      --fraction 4 --fraction-start 2 --baseline fails.csv -- --deqp-base-seed=7

Exit codes:
  0      every result is as expected
  1      some case is Fail, Crash, Timeout, Missing or UnexpectedPass
  2      bad arguments or files, or deqp cannot start
  128+N  interrupted by signal N)";

constexpr const char* compare_help = R"(Examples:
  cts_runner compare before after
  cts_runner compare --merge whole part1 part2 part3 part4

Exit codes:
  0  the runs agree; with --merge, every result is as expected
  1  they differ; with --merge, some result is unexpected
  2  bad arguments or files, or a fraction is absent)";

struct CompareOptions {
  std::vector<Path> runs;
  Path merged;
  Overwrite overwrite = Overwrite::no;
};

CLI::Option* add_overwrite_flag(CLI::App& command, Overwrite& overwrite) {
  return command.add_flag_callback(
      "--overwrite", [&overwrite] { overwrite = Overwrite::yes; }, "Discard the run that the folder holds");
}

void add_number(CLI::App& command, const std::string& name, unsigned& value, int least, const std::string& help) {
  constexpr int most = 1'000'000;
  command.add_option(name, value, help)
      ->check(CLI::Range(least, most).description(""))
      ->type_name("N")
      ->capture_default_str();
}

void add_driver_options(CLI::App& command, DriverOptions& options) {
  add_path(command, "--driver", options.manifest, "A driver's manifest; by default, that of this Scoria");
  command.add_option("--device", options.device, "Scoria's device")->check(CLI::IsMember({"cpu", "amd", "intel"}));
  const auto set_variables = [&options](const std::vector<std::string>& assignments) {
    for (const std::string& text : assignments) {
      const size_t equals = text.find('=');
      if (equals == 0 || equals == std::string::npos) throw CLI::ValidationError("--env", text + " is not NAME=VALUE");
      options.variables[text.substr(0, equals)] = text.substr(equals + 1);
    }
  };
  command.add_option_function<std::vector<std::string>>("--env", set_variables, "Environment variables for deqp")
      ->type_name("NAME=VALUE");
}

CLI::App* add_run_command(CLI::App& app, RunOptions& options) {
  CLI::App& command = *app.add_subcommand("run", "Run cases, and write their results to a folder")->footer(run_help);
  add_path(command, "--deqp", options.deqp, "The deqp-vk program")->required();
  add_paths(command, "-c,--caselist", options.case_lists, "Files of case names")->required();
  add_path(command, "-o,--output", options.output, "The folder for results and logs")->required();
  add_overwrite_flag(command, options.overwrite);
  add_driver_options(command, options.driver);
  command.add_option("-t,--include-tests", options.include_tests, "Take only the cases that match one of these")
      ->type_name("REGEX");
  add_number(command, "--fraction", options.fraction, 1, "Take every Nth case");
  add_number(command, "--fraction-start", options.fraction_start, 1, "The first of those, from 1");
  add_path(command, "--baseline", options.baseline, "Expected results, such as an earlier failures.csv");
  add_paths(command, "--skips", options.skips, "Files of regular expressions for cases never to run");
  add_paths(command, "--flakes", options.flakes, "Files of regular expressions for cases known to be unsteady");
  add_number(command, "-j,--jobs", options.jobs, 0, "deqp processes at once; 0 is one for each processor");
  add_number(command, "--tests-per-group", options.batch_size, 1, "The most cases for one deqp process");
  add_number(command, "--retries", options.retries, 0, "Further tries at an unexpected result, to find flakes");
  command.add_option("--timeout", options.timeout, "The time allowed for each case")
      ->type_name("SECONDS")
      ->capture_default_str();
  return &command;
}

void add_compare_command(CLI::App& app, CompareOptions& options) {
  CLI::App& command = *app.add_subcommand("compare", "Set runs side by side, or merge them")->footer(compare_help);
  add_paths(command, "runs", options.runs, "Folders of runs, or files of results")->required();
  CLI::Option* merge = add_path(command, "--merge", options.merged, "Join the runs into this folder");
  add_overwrite_flag(command, options.overwrite)->needs(merge);
}

int dispatch(std::vector<std::string> arguments) {
  RunOptions run_options;
  CompareOptions compare_options;
  CLI::App app("Runs the Khronos conformance suite (deqp-vk) on any Vulkan driver.", "cts_runner");
  app.set_help_flag();
  app.set_help_all_flag("-h,--help", "Print this help and exit");
  app.set_version_flag("--version", "cts_runner " SCORIA_VERSION);
  app.require_subcommand(1);
  const CLI::App* run_command = add_run_command(app, run_options);
  add_compare_command(app, compare_options);
  app.footer(fmt::format("run:\n{}\n\ncompare:\n{}", run_help, compare_help));

  if (const auto dashes = std::ranges::find(arguments, "--"); dashes != arguments.end() && arguments[0] != "compare") {
    run_options.deqp_arguments.assign(dashes + 1, arguments.end());
    arguments.erase(dashes, arguments.end());
  }
  if (arguments.size() > 1 && arguments[0].starts_with('-')) arguments.insert(arguments.begin(), "run");
  try {
    std::ranges::reverse(arguments);  // CLI11 takes them from the back.
    app.parse(arguments);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? exit_success : exit_error;
  }

  if (run_command->parsed()) return run(run_options);
  if (compare_options.merged.empty()) return compare(compare_options.runs);
  return merge(compare_options.runs, compare_options.merged, compare_options.overwrite);
}

}  // namespace
}  // namespace scoria::cts

int main(int argc, char** argv) {
  try {
    return scoria::cts::dispatch({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "cts_runner: %s\n", error.what());
    return scoria::cts::exit_error;
  }
}
