#include "cts_runner/plan.h"

#include <unistd.h>

#include <cmath>

#include "cts_runner/data/case_list.h"
#include "support/error.h"

namespace scoria::cts {
namespace {

Path find_program(const Path& path) {
  if (access(path.c_str(), X_OK) != 0) fail_on_file("run", path);
  if (std::filesystem::is_directory(path)) {
    fail(ErrorKind::invalid_input, "--deqp takes the program, and {} is a folder", path.native());
  }
  return std::filesystem::canonical(path);
}

Results select_cases(const RunOptions& options) {
  Results cases = read_case_lists(options.case_lists);
  if (cases.rows().empty()) fail(ErrorKind::invalid_input, "the case lists name no case");
  if (options.include_tests.empty()) return cases;
  const Patterns included(options.include_tests);
  cases.filter([&](const Result& row) { return included.match(row.name); });
  if (cases.rows().empty()) fail(ErrorKind::invalid_input, "--include-tests matches no case of the lists");
  return cases;
}

// Jobs, batch size, retries and the time-out are left out, so that a run can be resumed with others.
std::map<std::string, std::string> settings_of(const Plan& plan) {
  std::map<std::string, std::string> settings = {
      {"deqp", plan.deqp.program},
      {"baseline", hash_rows(plan.expectations.baseline)},
      {"skips", hash_text(plan.skips.text())},
      {"flakes", hash_text(plan.expectations.flakes.text())},
      {"driver_build", plan.driver.library.empty() ? "" : hash_text(read_file(plan.driver.library))},
  };
  std::string& arguments = settings["deqp_arguments"];
  for (const std::string& argument : plan.deqp.arguments) {
    arguments += (arguments.empty() ? "" : " ") + shell_quoted(argument);
  }
  for (const auto& [name, value] : inherited_environment()) {
    if (name.starts_with("SCORIA_") || name.starts_with("VK_")) settings['$' + printable(name)] = value;
  }
  for (const auto& [name, value] : plan.deqp.variables) settings['$' + printable(name)] = value;
  for (auto& setting : settings) setting.second = printable(setting.second);
  return settings;
}

}  // namespace

Plan make_plan(const RunOptions& options) {
  if (options.fraction_start > options.fraction) {
    fail(ErrorKind::invalid_input, "--fraction-start must be from 1 to --fraction, which is {}", options.fraction);
  }
  constexpr double longest_timeout = 1e6;
  if (std::isnan(options.timeout) || options.timeout <= 0 || options.timeout > longest_timeout) {
    fail(ErrorKind::invalid_input, "--timeout must be above 0 and at most {} seconds", longest_timeout);
  }
  const Path program = find_program(options.deqp);
  const Driver driver = choose_driver(options.driver);
  Plan plan{
      .cases = select_cases(options),
      .skips = Patterns::read(options.skips),
      .expectations = {.baseline = options.baseline.empty() ? Results() : read_run(options.baseline).results,
                       .flakes = Patterns::read(options.flakes)},
      .driver = driver,
      .deqp = {.program = program, .arguments = options.deqp_arguments, .variables = driver.variables},
  };
  plan.description = {.fraction = options.fraction,
                      .fraction_start = options.fraction_start,
                      .cases = hash_rows(plan.cases),
                      .settings = settings_of(plan)};
  size_t index = 0;
  plan.cases.filter([&](const Result&) { return index++ % options.fraction == options.fraction_start - 1; });
  return plan;
}

}  // namespace scoria::cts
