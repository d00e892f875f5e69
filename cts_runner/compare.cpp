// The compare command: sets runs side by side, or merges the fractions of one.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "cts_runner/commands.h"
#include "cts_runner/report/summary.h"
#include "support/error.h"

namespace scoria::cts {
namespace {

using Rows = std::span<const Result>;

std::vector<std::string> heading(std::string_view title, std::span<const Path> runs) {
  std::vector<std::string> row = {std::string(title)};
  for (const Path& run : runs) row.push_back(printable(run.native()));
  return row;
}

void add_totals(Table& table, std::span<const Rows> runs) {
  std::vector<StatusCounts> counts(runs.size());
  std::ranges::transform(runs, counts.begin(), count_statuses);
  for (const StatusInfo& info : statuses) {
    if (std::ranges::all_of(counts, [&](const StatusCounts& run) { return run[info.status] == 0; })) continue;
    table.push_back({std::string(info.name)});
    for (const StatusCounts& run : counts) table.back().push_back(std::to_string(run[info.status]));
  }
}

std::optional<std::string_view> first_name(std::span<const Rows> runs) {
  std::optional<std::string_view> name;
  for (const Rows rows : runs) {
    if (!rows.empty() && (!name || rows.front().name < *name)) name = rows.front().name;
  }
  return name;
}

// Walks the sorted runs in step.
void add_differences(Table& table, std::vector<Rows> runs) {
  while (const std::optional<std::string_view> name = first_name(runs)) {
    std::vector<std::string> row = {std::string(*name)};
    for (Rows& rows : runs) {
      const bool has_it = !rows.empty() && rows.front().name == *name;
      row.emplace_back(has_it ? name_of(rows.front().status) : "-");
      if (has_it) rows = rows.subspan(1);
    }
    if (std::adjacent_find(row.begin() + 1, row.end(), std::not_equal_to()) != row.end()) {
      table.push_back(std::move(row));
    }
  }
}

// A job of a CI matrix that never ran must not make the whole look clean.
class FractionCheck {
 public:
  void add(const Path& path, const RunDescription& run) {
    const auto device = run.settings.find("$SCORIA_DEVICE");
    const std::string whole = run.cases + (device != run.settings.end() ? device->second : "");
    if (!starts_[{whole, run.fraction}].insert(run.fraction_start).second) {
      fail(ErrorKind::invalid_input, "{} repeats fraction {} of {}", path.native(), run.fraction_start, run.fraction);
    }
  }

  void check_complete() const {
    for (const auto& [whole, starts] : starts_) {
      const unsigned fraction = whole.second;
      for (unsigned start = 1; start <= fraction; ++start) {
        if (starts.contains(start)) continue;
        fail(ErrorKind::invalid_input, "fraction {} of {} is absent, or ran from other case lists or on another device",
             start, fraction);
      }
    }
  }

 private:
  std::map<std::pair<std::string, unsigned>, std::set<unsigned>> starts_;  // By cases, device and fraction.
};

}  // namespace

int compare(std::span<const Path> runs) {
  if (runs.size() < 2) fail(ErrorKind::invalid_input, "compare needs two or more runs, or --merge");
  std::vector<Results> results;
  std::vector<Rows> rows;
  for (const Path& run : runs) rows.emplace_back(results.emplace_back(read_run(run).results).rows());

  Table totals = {heading("Status", runs)};
  add_totals(totals, rows);
  Table differences = {heading("Case", runs)};
  add_differences(differences, rows);
  const size_t count = differences.size() - 1;
  if (count > 0) fmt::print("{}\n", format_table(differences));
  fmt::print("{}\nCases that differ: {}\n", format_table(totals), count);
  return count == 0 ? exit_success : exit_unexpected;
}

int merge(std::span<const Path> runs, const Path& output, Overwrite overwrite) {
  Results merged;
  FractionCheck fractions;
  std::string sources;
  for (const Path& path : runs) {
    std::error_code absent;
    if (std::filesystem::equivalent(path, output, absent)) {
      fail(ErrorKind::invalid_input, "cannot merge {} into itself", path.native());
    }
    const StoredRun run = read_run(path);
    if (run.description) fractions.add(path, *run.description);
    for (const Result& row : run.results.rows()) merged.add(row);
    sources += (sources.empty() ? "" : " ") + shell_quoted(printable(path.native()));
  }
  fractions.check_complete();
  merged.sort("the runs to merge");

  const RunFolder folder(output, {.cases = hash_rows(merged), .settings = {{"merged_from", sources}}}, overwrite);
  for (const Path& path : runs) folder.import_logs(path);
  return conclude(folder, merged);
}

}  // namespace scoria::cts
