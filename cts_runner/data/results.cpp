#include "cts_runner/data/results.h"

#include <algorithm>
#include <charconv>
#include <cstring>

#include "support/error.h"

namespace scoria::cts {
namespace {

Result parse_result(const Fields& fields) {
  check_case_name(fields[0]);
  if (fields.size() < 2) fail(ErrorKind::invalid_input, "expected a comma and a status after {}", fields[0]);
  const std::optional<Status> status = parse_status(fields[1]);
  if (!status) {
    fail(ErrorKind::invalid_input, "'{}' is not a status, such as Pass, Fail, Crash or Timeout", printable(fields[1]));
  }
  Result result{.name = fields[0], .status = *status};
  // A baseline may have a remark in place of the time, which then stays 0.
  if (fields.size() > 2) std::from_chars(fields[2].data(), fields[2].data() + fields[2].size(), result.seconds);
  if (fields.size() > 3) result.detail = fields[3];
  return result;
}

std::string_view group_name(std::string_view name) { return name.substr(0, name.find('.', name.find('.') + 1)); }

}  // namespace

std::string_view Results::store(std::string_view text) {
  auto* copy = static_cast<char*>(text_->allocate(text.size() + 1, 1));
  return {copy, text.copy(copy, text.size())};
}

void Results::add(const Result& result) { update(rows_.emplace_back(Result{.name = store(result.name)}), result); }

void Results::update(Result& row, const Result& result) {
  auto detail = details_.find(result.detail);
  if (detail == details_.end()) detail = details_.insert(store(result.detail)).first;
  row = {.name = row.name, .status = result.status, .seconds = result.seconds, .detail = *detail};
}

void Results::sort(std::string_view source) {
  std::ranges::stable_sort(rows_, {}, &Result::name);
  const auto is_repeat = [&](const Result& a, const Result& b) {
    if (a.name == b.name && a.status != b.status) {
      fail(ErrorKind::invalid_input, "{} is both {} and {} in {}", a.name, name_of(a.status), name_of(b.status),
           source);
    }
    return a.name == b.name;
  };
  rows_.erase(std::unique(rows_.begin(), rows_.end(), is_repeat), rows_.end());
}

void Results::filter(const std::function<bool(const Result&)>& wanted) { std::erase_if(rows_, std::not_fn(wanted)); }

const Result* Results::find(std::string_view name) const {
  const auto row = std::ranges::lower_bound(rows_, name, {}, &Result::name);
  return row != rows_.end() && row->name == name ? &*row : nullptr;
}

void check_case_name(std::string_view name) {
  constexpr const char* alphabet = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.";
  const std::string text(name);
  const bool has_parts = text.find('.') != std::string::npos && text.find("..") == std::string::npos &&
                         !text.starts_with('.') && !text.ends_with('.');
  if (has_parts && std::strspn(text.c_str(), alphabet) == text.size()) return;
  constexpr size_t longest_quote = 300;
  fail(ErrorKind::invalid_input, "'{}' is not a case name: {}", printable(name.substr(0, longest_quote)),
       text.find('*') != std::string::npos ? "patterns belong in --include-tests, --skips or --flakes"
                                           : "expected words of letters, digits, _ and -, joined by dots");
}

void for_each_result(const Path& path, const std::function<void(const Result&)>& visit) {
  for_each_row(path, [&](const Fields& fields) { visit(parse_result(fields)); });
}

Results read_results(const Path& path) {
  Results results;
  for_each_result(path, [&](const Result& result) { results.add(result); });
  results.sort(path.native());
  return results;
}

std::string csv_row(const Result& result, LastColumn last) {
  std::string row = fmt::format("{},{}", result.name, name_of(result.status));
  if (last >= LastColumn::seconds) row += fmt::format(",{:.3f}", result.seconds);
  if (last >= LastColumn::detail) row += ',' + csv_quoted(result.detail);
  return row + '\n';
}

// Hashes in pieces, so that the suite's names are not held twice.
std::string hash_rows(const Results& results) {
  constexpr size_t piece = size_t{1} << 20;
  std::string text;
  for (const Result& row : results.rows()) {
    text += csv_row(row, LastColumn::status);
    if (text.size() > piece) text = hash_text(text);
  }
  return hash_text(text);
}

StatusCounts count_statuses(std::span<const Result> rows) {
  StatusCounts counts;
  for (const Result& row : rows) counts.add(row.status);
  return counts;
}

std::vector<Group> groups_of(const Results& results) {
  std::vector<Group> groups;
  for (const Result& row : results.rows()) {
    const std::string_view name = group_name(row.name);
    if (groups.empty() || groups.back().name != name) groups.push_back({name, {&row, 0}});
    groups.back().rows = {groups.back().rows.data(), &row + 1};
  }
  return groups;
}

}  // namespace scoria::cts
