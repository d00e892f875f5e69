#include "cts_runner/report/summary.h"

#include <fmt/format.h>

#include <algorithm>

namespace scoria::cts {
namespace {

constexpr size_t longest_list = 25;

Table counts_by_group(std::span<const Group> groups, std::span<const StatusInfo> columns) {
  Table table = {{"Group", "Total"}};
  for (const StatusInfo& column : columns) table.back().emplace_back(column.name);
  for (const Group& group : groups) {
    const StatusCounts counts = count_statuses(group.rows);
    table.push_back({std::string(group.name), std::to_string(counts.total())});
    for (const StatusInfo& column : columns) table.back().push_back(std::to_string(counts[column.status]));
  }
  return table;
}

std::string list_cases(const Results& results, std::string_view title, bool (*wanted)(Status)) {
  std::string text;
  size_t count = 0;
  for (const Result& row : results.rows()) {
    if (wanted(row.status) && ++count <= longest_list) text += "  " + csv_row(row, LastColumn::status);
  }
  if (count > longest_list) text += fmt::format("  and {} more\n", count - longest_list);
  return count == 0 ? "" : fmt::format("\n{}:\n{}", title, text);
}

}  // namespace

std::string format_table(const Table& table) {
  std::vector<size_t> widths(table.front().size());
  for (const auto& row : table) {
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const auto& row : table) {
    text += fmt::format("{:<{}}", row[0], widths[0]);
    for (size_t i = 1; i < row.size(); ++i) text += fmt::format("  {:>{}}", row[i], widths[i]);
    text += '\n';
  }
  return text;
}

std::string summary_csv(const Results& results) {
  std::string text;
  for (const auto& row : counts_by_group(groups_of(results), statuses)) {
    text += fmt::format("{}\n", fmt::join(row, ","));
  }
  return text;
}

std::string summary_text(const Results& results) {
  const StatusCounts counts = count_statuses(results.rows());
  std::vector<StatusInfo> columns(statuses.begin(), statuses.end());
  std::erase_if(columns, [&](const StatusInfo& info) { return counts[info.status] == 0; });
  std::vector<Group> groups = groups_of(results);
  groups.push_back({"All", results.rows()});
  return format_table(counts_by_group(groups, columns)) +
         list_cases(results, "Flakes", [](Status status) { return status == Status::flake; }) +
         list_cases(results, "Unexpected results", is_unexpected) + '\n' + counts.to_string() + '\n';
}

}  // namespace scoria::cts
