#include "cts_runner/judge.h"

#include <fmt/core.h>

namespace scoria::cts {
namespace {

Status judged(const Attempt& attempt, const Expectations& expectations) {
  const Result* expected = expectations.baseline.find(attempt.name);
  return expected != nullptr ? judge(attempt.status, expected->status) : attempt.status;
}

}  // namespace

void judge_batch(Deqp& deqp, const CaseNames& cases, const Expectations& expectations, unsigned retries,
                 const std::function<void(const Result&)>& record) {
  const auto settle = [&](const Attempt& attempt, Status status, std::string_view detail) {
    record({.name = attempt.name, .status = status, .seconds = attempt.seconds, .detail = detail});
  };
  std::map<std::string_view, Attempt> suspects;  // With their first attempts.

  deqp.run(cases, Logging::brief, [&](const Attempt& attempt) {
    const Status status = judged(attempt, expectations);
    if (!is_unexpected(status) || status == Status::missing) {
      settle(attempt, status, status == Status::pass ? "" : attempt.detail);
    } else if (expectations.flakes.match(attempt.name)) {
      settle(attempt, Status::flake, fmt::format("{} ({}), a known flake", name_of(status), attempt.detail));
    } else if (retries == 0) {
      settle(attempt, status, attempt.detail);
    } else {
      suspects[*cases.find(attempt.name)] = {attempt.name, status, attempt.seconds, attempt.detail};
    }
    return is_failure(attempt.status) || is_unexpected(status) ? KeepLog::yes : KeepLog::no;
  });

  for (unsigned retry = 1; retry <= retries && !suspects.empty(); ++retry) {
    CaseNames names;
    for (const auto& suspect : suspects) names.insert(suspect.first);
    deqp.run(names, Logging::full, [&](const Attempt& attempt) {
      const Attempt& first = suspects.at(attempt.name);
      const Status status = judged(attempt, expectations);
      // A case that is unsupported after failing has not been shown to work.
      if (!is_unexpected(status) && status != Status::skip) {
        settle(first, Status::flake,
               fmt::format("{} ({}), then {}", name_of(first.status), first.detail, name_of(status)));
        suspects.erase(attempt.name);
        return KeepLog::no;
      }
      if (retry == retries) settle(first, first.status, first.detail);
      return status == first.status ? KeepLog::yes : KeepLog::no;
    });
  }
}

}  // namespace scoria::cts
