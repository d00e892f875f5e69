#include "cts_runner/deqp/deqp.h"

#include <algorithm>
#include <fstream>
#include <sstream>

#include "support/error.h"

namespace scoria::cts {
namespace {

struct DefaultArgument {
  std::string_view flag;
  std::optional<Logging> only_for;
};

// Each is disabled unless the user passes it: deqp refuses a flag that comes twice.
constexpr auto disabled_by_default = std::to_array<DefaultArgument>({
    {"--deqp-shadercache", std::nullopt},  // Processes cannot share its file.
    {"--deqp-log-images", Logging::brief},
    {"--deqp-log-shader-sources", Logging::brief},
});

}  // namespace

Deqp::Deqp(const Setup& setup, unsigned job)
    : setup_(setup),
      case_list_(setup.folder.scratch() / fmt::format("{}.txt", job)),
      qpa_log_(setup.folder.scratch() / fmt::format("{}.qpa", job)) {}

void Deqp::run(CaseNames cases, Logging logging, const Report& report) {
  while (!cases.empty()) {
    const size_t count_before = cases.size();
    CaseNames logged;
    const SessionEnd end = run_once(cases, logging, setup_.timeout, [&](const Attempt& attempt) {
      auto name = cases.extract(attempt.name);
      if (name && deliver(attempt, report)) logged.insert(std::move(name));
    });
    save_qpa_logs(logged);

    if (end.complete) {
      for (const std::string_view name : cases) {
        report({.name = std::string(name), .status = Status::missing, .detail = "the suite has no such case"});
      }
      return;
    }
    if (cases.size() == count_before) {
      if (!end.stray_failure) fail(ErrorKind::invalid_input, "deqp ran other cases than it was given");
      check_that_it_starts(*cases.begin());
      return isolate(cases, *end.stray_failure, logging, report);
    }
    if (end.stray_failure) setup_.warn(end.stray_failure->detail + "; going on with the cases that it did not reach");
  }
}

Command Deqp::command(Logging logging, std::initializer_list<std::string> more_arguments) const {
  Command result = setup_.command;
  for (const DefaultArgument& argument : disabled_by_default) {
    const auto sets_it = [&](std::string_view given) { return given.substr(0, given.find('=')) == argument.flag; };
    if (argument.only_for.value_or(logging) == logging && std::ranges::none_of(result.arguments, sets_it)) {
      result.arguments.push_back(fmt::format("{}=disable", argument.flag));
    }
  }
  result.arguments.insert(result.arguments.end(), more_arguments);
  return result;
}

SessionEnd Deqp::run_once(const CaseNames& cases, Logging logging, Seconds timeout,
                          const std::function<void(const Attempt&)>& report) {
  write_file(case_list_, [&](std::ostream& out) {
    for (const std::string_view name : cases) out << name << '\n';
  });
  const Command batch =
      command(logging, {"--deqp-caselist-file=" + case_list_.native(), "--deqp-log-filename=" + qpa_log_.native()});
  return run_session(batch, {.timeout = timeout, .case_count = cases.size()}, report);
}

// Given a name that it does not know, deqp creates and destroys a device, and does no more.
void Deqp::check_that_it_starts(std::string_view any_case) {
  const std::string name = fmt::format("{}.no_such_case", any_case.substr(0, any_case.find('.')));
  constexpr Seconds grace(10);  // A short time-out must not make a slow start look like a broken driver.
  const SessionEnd end = run_once({name}, Logging::brief, setup_.timeout + grace, [](const Attempt&) {});
  if (!end.stray_failure) return;
  fail(ErrorKind::invalid_input, "{} fails even with no case to run: {}. It printed:\n{}",
       setup_.command.program.native(), end.stray_failure->detail, trim(end.stray_failure->output));
}

// deqp died on its way to one of the cases, without saying which.
void Deqp::isolate(const CaseNames& cases, Attempt failure, Logging logging, const Report& report) {
  if (cases.size() == 1) {
    failure.name = *cases.begin();
    deliver(failure, report);
    return;
  }
  const auto middle = std::next(cases.begin(), std::ssize(cases) / 2);
  run({cases.begin(), middle}, logging, report);
  run({middle, cases.end()}, logging, report);
}

// Reports the attempt, and returns whether its log was kept.
bool Deqp::deliver(const Attempt& attempt, const Report& report) const {
  if (report(attempt) == KeepLog::no) return false;
  write_file(setup_.folder.log(attempt.name, ".log"), [&](std::ostream& out) {
    out << fmt::format("{}: {} ({})\n\nTo run it alone:\n{}\n\nOutput:\n{}", attempt.name, name_of(attempt.status),
                       attempt.detail, command(Logging::full, {"--deqp-case=" + attempt.name}).to_shell(),
                       attempt.output);
  });
  return true;
}

// Cuts deqp's log into one for each of the cases, each with the session's header, as the suite's tools need.
void Deqp::save_qpa_logs(const CaseNames& cases) const {
  if (cases.empty()) return;
  constexpr std::string_view case_start = "#beginTestCaseResult ";
  std::ifstream log(qpa_log_);
  std::string line;
  const auto copy_until_next_case = [&](std::ostream* out) {
    while (std::getline(log, line) && !line.starts_with(case_start)) {
      if (out != nullptr) *out << line << '\n';
    }
  };
  std::ostringstream header;
  copy_until_next_case(&header);
  while (log) {
    const std::string name = line.substr(case_start.size());
    if (!cases.contains(name)) {
      copy_until_next_case(nullptr);
      continue;
    }
    write_file(setup_.folder.log(name, ".qpa"), [&](std::ostream& out) {
      out << header.view() << line << '\n';
      copy_until_next_case(&out);
    });
  }
}

}  // namespace scoria::cts
