// A tree of the whole suite would take gigabytes, so only one case at a time is built as XML. The enclosing tags are
// plain text, which is safe since case names need no escapes.
#include "cts_runner/report/junit.h"

#include <fmt/core.h>

#include <ostream>
#include <pugixml.hpp>

namespace scoria::cts {
namespace {

std::string totals(std::span<const Result> rows) {
  const StatusCounts counts = count_statuses(rows);
  double seconds = 0;
  for (const Result& row : rows) seconds += row.seconds;
  return fmt::format(R"(tests="{}" failures="{}" errors="0" skipped="{}" time="{:.3f}")", counts.total(),
                     counts.unexpected(), counts[Status::skip], seconds);
}

void set(pugi::xml_node node, const char* attribute, std::string_view value) {
  node.append_attribute(attribute).set_value(value.data(), value.size());
}

void write_case(std::ostream& out, std::string_view group, const Result& result) {
  pugi::xml_document document;
  pugi::xml_node test = document.append_child("testcase");
  set(test, "name", result.name);
  set(test, "classname", group);
  set(test, "time", fmt::format("{:.3f}", result.seconds));
  if (is_unexpected(result.status)) {
    const pugi::xml_node failure = test.append_child("failure");
    set(failure, "type", name_of(result.status));
    set(failure, "message", printable(result.detail));
  } else if (result.status == Status::skip) {
    set(test.append_child("skipped"), "message", printable(result.detail));
  } else if (result.status != Status::pass) {
    test.append_child("system-out").text() =
        fmt::format("{}: {}", name_of(result.status), printable(result.detail)).c_str();
  }
  test.print(out, "  ", pugi::format_default, pugi::encoding_utf8, 2);
}

}  // namespace

void write_junit(std::ostream& out, const Results& results) {
  out << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n" << fmt::format("<testsuites {}>\n", totals(results.rows()));
  for (const Group& group : groups_of(results)) {
    out << fmt::format("  <testsuite name=\"{}\" {}>\n", group.name, totals(group.rows));
    for (const Result& result : group.rows) write_case(out, group.name, result);
    out << "  </testsuite>\n";
  }
  out << "</testsuites>\n";
}

}  // namespace scoria::cts
