// deqp flushes a line before each case and another after it, whatever its log does:
//
//   Test case 'dEQP-VK.info.build'..
//     Pass (Not validated)
//
// It ends with "DONE!", followed by "Test run was ABORTED!" if it gave up early. Its exit code tells us nothing more.
#include "cts_runner/deqp/session.h"

#include <fmt/core.h>

#include <cstring>
#include <utility>

namespace scoria::cts {
namespace {

constexpr size_t kept_output = size_t{256} * 1024;
constexpr size_t longest_detail = 1000;

std::optional<std::string_view> parse_start(std::string_view line) {
  constexpr std::string_view before = "Test case '";
  constexpr std::string_view after = "'..";
  if (!line.starts_with(before)) return std::nullopt;
  line.remove_prefix(before.size());
  if (!line.ends_with(after)) return std::nullopt;
  return line.substr(0, line.size() - after.size());
}

struct Verdict {
  Status status;
  std::string_view detail;
};

// The verdict need not start the line, since the driver may have left one unfinished. Its detail may go on below.
std::optional<Verdict> parse_verdict(std::string_view line) {
  for (size_t open = 0; (open = line.find(" (", open)) != std::string_view::npos; ++open) {
    const size_t indent = line.rfind("  ", open);
    if (indent == std::string_view::npos || indent + 2 > open) continue;
    if (const std::optional<Status> status = parse_status(line.substr(indent + 2, open - indent - 2))) {
      std::string_view detail = line.substr(open + 2);
      if (detail.ends_with(')')) detail.remove_suffix(1);
      return Verdict{*status, detail.substr(0, longest_detail)};
    }
  }
  return std::nullopt;
}

class Session {
 public:
  Session(const SessionOptions& options, const std::function<void(const Attempt&)>& report)
      : options_(options), report_(report) {}

  Clock::time_point deadline() const {
    return last_event_ + std::chrono::duration_cast<Clock::duration>(options_.timeout);
  }

  void read(std::string_view line) {
    if (const std::optional<std::string_view> name = parse_start(line)) {
      start_case(*name);
    } else if (const std::optional<Verdict> verdict = parse_verdict(line); verdict && started_ > 0) {
      end_case(*verdict);
    }
    if (line.starts_with("FATAL ERROR: ")) fatal_error_ = printable(line.substr(0, longest_detail));
    done_ = done_ || line == "DONE!";
    aborted_ = aborted_ || line.ends_with("ABORTED!");
    attempt_.output.append(line) += '\n';
    if (attempt_.output.size() > 2 * kept_output) {
      attempt_.output.replace(0, attempt_.output.size() - kept_output, "[earlier output left out]\n");
    }
  }

  SessionEnd finish(const Process::Exit& exit) {
    const bool orderly = done_ && !in_case_ && !exit.timed_out && exit.signal == 0 && (started_ > 0 || !aborted_);
    if (!orderly && (in_case_ || started_ == options_.case_count)) {
      blame(attempt_, exit, in_case_ ? "" : " after the case ended");
      report_(attempt_);
      return {};
    }
    if (started_ > 0) report_(attempt_);
    if (orderly) return {.complete = !aborted_};
    Attempt failure{.output = attempt_.output};
    blame(failure, exit, " outside any case");
    return {.stray_failure = std::move(failure)};
  }

 private:
  // The previous case is reported only now, since a crash at deqp's exit is charged to the last one.
  void start_case(std::string_view name) {
    if (started_++ > 0) report_(attempt_);
    attempt_ = {.name = std::string(name), .status = Status::fail, .detail = "deqp printed no result"};
    fatal_error_.clear();
    in_case_ = true;
    last_event_ = Clock::now();
  }

  // Other text may look like a verdict. Only a failure replaces the first one, so none is hidden.
  void end_case(const Verdict& verdict) {
    if (!in_case_ && (is_failure(attempt_.status) || !is_failure(verdict.status))) return;
    attempt_.status = verdict.status;
    attempt_.detail = printable(verdict.detail);
    attempt_.seconds += Seconds(Clock::now() - last_event_).count();
    in_case_ = false;
    last_event_ = Clock::now();
  }

  void blame(Attempt& attempt, const Process::Exit& exit, std::string_view when) const {
    attempt.status = exit.timed_out ? Status::timeout : Status::crash;
    attempt.seconds += Seconds(Clock::now() - last_event_).count();
    if (exit.timed_out) {
      attempt.detail = fmt::format("deqp made no progress for {} s{}", options_.timeout.count(), when);
    } else if (!fatal_error_.empty()) {  // deqp follows it by killing itself, so the signal would mislead.
      attempt.detail = fmt::format("deqp gave up{} with {}", when, fatal_error_);
    } else if (exit.signal != 0) {
      attempt.detail = fmt::format("deqp was killed by signal {} ({}){}", exit.signal, strsignal(exit.signal), when);
    } else {
      attempt.detail = fmt::format("deqp exited with code {}{}", exit.code, when);
    }
  }

  const SessionOptions& options_;
  const std::function<void(const Attempt&)>& report_;
  Attempt attempt_;
  std::string fatal_error_;
  Clock::time_point last_event_ = Clock::now();
  size_t started_ = 0;
  bool in_case_ = false;
  bool done_ = false;
  bool aborted_ = false;
};

}  // namespace

SessionEnd run_session(const Command& command, const SessionOptions& options,
                       const std::function<void(const Attempt&)>& report) {
  Process process(command);
  Session session(options, report);
  while (const std::optional<std::string> line = process.read_line(session.deadline())) session.read(*line);
  return session.finish(process.finish());
}

}  // namespace scoria::cts
