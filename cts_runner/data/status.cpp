#include "cts_runner/data/status.h"

#include <fmt/core.h>

#include <numeric>
#include <utility>

namespace scoria::cts {
namespace {

constexpr auto other_names = std::to_array<std::pair<std::string_view, Status>>({
    // deqp's.
    {"NotSupported", Status::skip},
    {"QualityWarning", Status::warn},
    {"CompatibilityWarning", Status::warn},
    {"Waiver", Status::warn},
    {"Pending", Status::fail},
    {"ResourceError", Status::fail},
    {"InternalError", Status::fail},
    {"DeviceLost", Status::fail},
    // Those of newer releases of deqp-runner.
    {"KnownFlake", Status::flake},
    {"UnexpectedImprovement(Pass)", Status::unexpected_pass},
    {"UnexpectedImprovement(Skip)", Status::unexpected_pass},
    {"UnexpectedImprovement(Warn)", Status::unexpected_pass},
    {"UnexpectedImprovement(Fail)", Status::fail},
});

}  // namespace

std::optional<Status> parse_status(std::string_view name) {
  for (const StatusInfo& info : statuses) {
    if (info.name == name) return info.status;
  }
  for (const auto& [other_name, status] : other_names) {
    if (other_name == name) return status;
  }
  return std::nullopt;
}

Status judge(Status observed, Status baseline) {
  const bool any_failure_expected = baseline == Status::expected_fail;
  if (is_failure(observed)) return observed == baseline || any_failure_expected ? Status::expected_fail : observed;
  return is_failure(baseline) || any_failure_expected ? Status::unexpected_pass : observed;
}

size_t StatusCounts::total() const { return std::accumulate(counts_.begin(), counts_.end(), size_t{0}); }

size_t StatusCounts::unexpected() const {
  size_t sum = 0;
  for (const StatusInfo& info : statuses) sum += info.unexpected ? (*this)[info.status] : 0;
  return sum;
}

std::string StatusCounts::to_string() const {
  std::string text;
  for (const StatusInfo& info : statuses) {
    if (info.status != Status::pass && (*this)[info.status] == 0) continue;
    text += fmt::format("{}{}: {}", text.empty() ? "" : ", ", info.name, (*this)[info.status]);
  }
  return text;
}

}  // namespace scoria::cts
