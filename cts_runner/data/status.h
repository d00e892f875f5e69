// The status of a case, named as in Mesa's deqp-runner, and how a baseline changes it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace scoria::cts {

enum class Status : uint8_t { pass, fail, crash, timeout, missing, unexpected_pass, expected_fail, flake, warn, skip };

struct StatusInfo {
  Status status;
  std::string_view name;
  bool unexpected;  // It fails the run.
};

inline constexpr auto statuses = std::to_array<StatusInfo>({
    {Status::pass, "Pass", false},
    {Status::fail, "Fail", true},
    {Status::crash, "Crash", true},
    {Status::timeout, "Timeout", true},
    {Status::missing, "Missing", true},
    {Status::unexpected_pass, "UnexpectedPass", true},
    {Status::expected_fail, "ExpectedFail", false},
    {Status::flake, "Flake", false},
    {Status::warn, "Warn", false},
    {Status::skip, "Skip", false},
});

constexpr std::string_view name_of(Status status) { return statuses[static_cast<size_t>(status)].name; }
constexpr bool is_unexpected(Status status) { return statuses[static_cast<size_t>(status)].unexpected; }

// Whether the case itself went wrong, whatever a baseline may say.
constexpr bool is_failure(Status status) { return is_unexpected(status) && status != Status::unexpected_pass; }

// Takes our names, deqp's and deqp-runner's.
std::optional<Status> parse_status(std::string_view name);

// The status to report for a case that ended as `observed`.
Status judge(Status observed, Status baseline);

class StatusCounts {
 public:
  void add(Status status) { ++counts_[static_cast<size_t>(status)]; }
  size_t operator[](Status status) const { return counts_[static_cast<size_t>(status)]; }
  size_t total() const;
  size_t unexpected() const;

  // Such as "Pass: 12, Skip: 3".
  std::string to_string() const;

 private:
  std::array<size_t, statuses.size()> counts_{};
};

}  // namespace scoria::cts
