#include "cts_runner/data/case_list.h"

#include "support/error.h"

namespace scoria::cts {
namespace {

constexpr std::string_view case_prefix = "TEST:";
constexpr std::string_view group_prefix = "GROUP:";
constexpr unsigned deepest_nesting = 4;

void read_case_list(const Path& path, unsigned depth, Results& cases) {
  if (depth > deepest_nesting) {
    fail(ErrorKind::over_limit, "lists are nested more than {} deep; does one name itself?", deepest_nesting);
  }
  for_each_row(path, [&](const Fields& fields) {
    std::string_view name = fields[0];
    if (name.starts_with(group_prefix)) return;
    if (name.starts_with(case_prefix)) {
      name = trim(name.substr(case_prefix.size()));
    } else if (name.ends_with(".txt")) {
      return read_case_list(path.parent_path() / name, depth + 1, cases);
    }
    check_case_name(name);
    cases.add({.name = name});
  });
}

}  // namespace

Results read_case_lists(std::span<const Path> paths) {
  Results cases;
  for (const Path& path : paths) read_case_list(path, 0, cases);
  cases.sort("the case lists");
  return cases;
}

}  // namespace scoria::cts
