#include "cli/run/run.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "cli/cache/overview.h"
#include "cli/exit_codes.h"
#include "cli/json.h"
#include "cli/run/program.h"
#include "cli/terminal.h"
#include "pipeline/cache/report.h"
#include "pipeline/registry.h"
#include "support/comma_list.h"
#include "support/error.h"
#include "tool_support/own_driver.h"
#include "tool_support/text.h"

namespace scoria::cli {
namespace {

using cache::Outcome;

// The file to which the driver, in the program and in its children, appends a line for each pipeline.
class OutcomeLog {
 public:
  OutcomeLog() {
    const int file = mkstemp(path_.data());
    if (file < 0) fail_on_file("create", path_);
    close(file);
    setenv(cache::report_variable, path_.c_str(), 1);
  }
  ~OutcomeLog() { unlink(path_.c_str()); }
  OutcomeLog(const OutcomeLog&) = delete;
  OutcomeLog& operator=(const OutcomeLog&) = delete;

  std::vector<Outcome> read() const {
    const std::string text = read_file(path_);
    // A process that was killed, or that still runs, may have left part of a line.
    const std::string_view whole_lines = std::string_view(text).substr(0, text.rfind('\n') + 1);
    std::vector<Outcome> outcomes;
    for (const std::string_view line : split_lines(whole_lines)) outcomes.push_back(cache::parse_outcome(line));
    return outcomes;
  }

 private:
  std::string path_ = std::filesystem::absolute(std::filesystem::temp_directory_path()) / "scoria-run-XXXXXX";
};

void set_variables(const RunOptions& options) {
  use_own_driver();
  for (const std::string_view name : split_comma_list(options.device)) {
    if (name != "all") pipeline::find_backend(name);
  }
  if (!options.device.empty()) setenv("SCORIA_DEVICE", options.device.c_str(), 1);
  if (options.cache.empty()) return;
  // The program may change its working folder.
  setenv("SCORIA_CACHE", options.cache == "off" ? "off" : std::filesystem::absolute(options.cache).c_str(), 1);
}

std::string explain(const Outcome& outcome) {
  using enum cache::OutcomeKind;
  switch (outcome.kind) {
    case hit: return "hit in the program's cache";
    case disk_hit: return "hit in SCORIA_CACHE";
    case no_cache: return "miss: the program passed no cache, and SCORIA_CACHE is off";
    case rejected: return "miss: the data was rejected: " + outcome.cause;
    case differs:
      return fmt::format("miss: the nearest entry is {}: {}", shortened(to_string(outcome.nearest)),
                         to_string(outcome.difference));
    case new_shader: break;
  }
  return "miss: the cache has nothing like it";
}

void print_outcomes(std::span<const Outcome> outcomes, std::FILE* stream) {
  for (const Outcome& outcome : outcomes) {
    write_line(stream, fmt::format("scoria: {} {}{}{}: {}", shortened(to_string(outcome.id)), outcome.source_name,
                                   outcome.source_name.empty() ? "" : " ", outcome.entry_point, explain(outcome)));
  }
  const size_t hits = std::ranges::count_if(outcomes, &Outcome::is_hit);
  write_line(stream, fmt::format("scoria: {}: {}, {}", counted(outcomes.size(), "pipeline", "pipelines"),
                                 counted(hits, "hit", "hits"), counted(outcomes.size() - hits, "miss", "misses")));
}

int run_and_explain(const RunOptions& options) {
  // Opened first, so that a bad path does not waste the run.
  const auto close_file = [](std::FILE* file) { std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close_file)> file(
      options.report.empty() ? nullptr : std::fopen(options.report.c_str(), "we"));
  if (!options.report.empty() && !file) fail_on_file("write", options.report);

  int wait_status = 0;
  std::vector<Outcome> outcomes;
  {
    const OutcomeLog log;
    wait_status = supervise_program(options.command);
    outcomes = log.read();
  }
  std::FILE* stream = file ? file.get() : stderr;
  options.json ? print_json(outcomes, stream) : print_outcomes(outcomes, stream);
  if (file && std::fflush(stream) != 0) fail_on_file("write", options.report);

  const int code = end_like(wait_status);
  // With no pipeline at all, the program most likely never reached Scoria.
  const bool all_hit = !outcomes.empty() && std::ranges::all_of(outcomes, &Outcome::is_hit);
  return code == exit_success && options.fail_on_miss && !all_hit ? exit_finding : code;
}

}  // namespace

int run(const RunOptions& options) {
  if (options.command.empty())
    fail(ErrorKind::invalid_input, "no program follows --, as in `scoria run -- vulkaninfo`");
  set_variables(options);
  if (options.explain_cache || options.fail_on_miss || options.json || !options.report.empty()) {
    return run_and_explain(options);
  }
  become_program(options.command);
}

}  // namespace scoria::cli
