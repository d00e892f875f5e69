// Tables of cases and their results, compact enough for the whole suite, and their CSV form.
#pragma once

#include <memory>
#include <span>
#include <unordered_set>

#include "cts_runner/data/status.h"
#include "cts_runner/data/text.h"
#include "support/arena.h"

namespace scoria::cts {

struct Result {
  std::string_view name;
  Status status = Status::missing;
  float seconds = 0;
  std::string_view detail;  // The reason for the status, in deqp's words or ours.
};

// Owns the text of its rows. `sort` must come between adding rows and looking them up.
class Results {
 public:
  void add(const Result& result);
  void update(Result& row, const Result& result);

  // Sorts by name and drops repeats. It is an error if they disagree; `source` says where they came from.
  void sort(std::string_view source);

  // Keeps the rows that `wanted` accepts, asking in order.
  void filter(const std::function<bool(const Result&)>& wanted);

  const Result* find(std::string_view name) const;
  std::span<Result> rows() { return rows_; }
  std::span<const Result> rows() const { return rows_; }

 private:
  std::string_view store(std::string_view text);

  std::unique_ptr<Arena> text_ = std::make_unique<Arena>();
  std::unordered_set<std::string_view> details_;  // Most are shared by thousands of cases.
  std::vector<Result> rows_;
};

// Throws unless deqp would accept `name` in a case list.
void check_case_name(std::string_view name);

// Visits the rows of a file of `name,status[,seconds[,detail]]`.
void for_each_result(const Path& path, const std::function<void(const Result&)>& visit);

Results read_results(const Path& path);

enum class LastColumn : uint8_t { status, seconds, detail };
std::string csv_row(const Result& result, LastColumn last);

// A hash of the names and statuses.
std::string hash_rows(const Results& results);

StatusCounts count_statuses(std::span<const Result> rows);

struct Group {
  std::string_view name;  // The first two parts of its cases' names, such as "dEQP-VK.compute".
  std::span<const Result> rows;
};
std::vector<Group> groups_of(const Results& results);

}  // namespace scoria::cts
