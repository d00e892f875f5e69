// A line is columns between tabs: the kind, id, source name, entry point, cause, nearest id and "debug" or "-", then a
// name and two values for each field that differs. A value is "=" and its text, or empty if the key lacks the field.
#include "pipeline/cache/report.h"

#include <fcntl.h>

#include <algorithm>

#include "pipeline/cache/disk/file.h"
#include "pipeline/cache/hash_text.h"
#include "support/error.h"

namespace scoria::pipeline::cache {
namespace {

constexpr std::string_view kind_names[] = {"hit", "disk_hit", "no_cache", "rejected", "differs", "new_shader"};
constexpr size_t fixed_columns = 7;
constexpr size_t columns_per_field = 3;

// Each of the first is written as a backslash and the letter below it.
constexpr std::string_view specials = "\\\t\n\r";
constexpr std::string_view letters = "\\tnr";

std::string join(const std::vector<std::string>& columns) {
  std::string line;
  for (const std::string& column : columns) {
    for (const char c : column) {
      const size_t special = specials.find(c);
      line += special == std::string_view::npos ? std::string{c} : std::string{'\\', letters[special]};
    }
    line += '\t';
  }
  line.back() = '\n';
  return line;
}

[[noreturn]] void fail_to_parse(std::string_view line) {
  fail(ErrorKind::invalid_input, "this is not a line of a cache report: {:.80}", line);
}

std::vector<std::string> split(std::string_view line) {
  std::vector<std::string> columns(1);
  for (size_t i = 0; i < line.size(); ++i) {
    if (line[i] == '\t') {
      columns.emplace_back();
    } else if (line[i] != '\\') {
      columns.back() += line[i];
    } else {
      if (++i == line.size() || letters.find(line[i]) == std::string_view::npos) fail_to_parse(line);
      columns.back() += specials[letters.find(line[i])];
    }
  }
  return columns;
}

std::string to_column(const std::optional<std::string>& value) { return value ? "=" + *value : ""; }

std::optional<std::string> from_column(const std::string& column) {
  return column.empty() ? std::nullopt : std::optional(column.substr(1));
}

}  // namespace

std::string_view to_string(OutcomeKind kind) { return kind_names[static_cast<size_t>(kind)]; }

void append_outcome(const std::string& path, const Outcome& outcome) {
  std::vector<std::string> columns = {std::string(to_string(outcome.kind)),
                                      to_string(outcome.id),
                                      outcome.source_name,
                                      outcome.entry_point,
                                      outcome.cause,
                                      to_string(outcome.nearest),
                                      outcome.difference.spirv_differs_in_debug_information ? "debug" : "-"};
  for (const FieldDifference& field : outcome.difference.fields) {
    columns.insert(columns.end(), {field.name, to_column(field.before), to_column(field.after)});
  }
  const std::string line = join(columns);
  File::open(path, O_WRONLY | O_CREAT | O_APPEND).write(std::as_bytes(std::span(line)));
}

Outcome parse_outcome(std::string_view line) {
  const std::vector<std::string> columns = split(line);
  if (columns.size() < fixed_columns || (columns.size() - fixed_columns) % columns_per_field != 0) fail_to_parse(line);
  const auto* kind = std::ranges::find(kind_names, columns[0]);
  const std::optional<Hash128> id = parse_hash(columns[1]);
  const std::optional<Hash128> nearest = parse_hash(columns[5]);
  if (kind == std::end(kind_names) || !id || !nearest) fail_to_parse(line);

  Outcome outcome = {.kind = static_cast<OutcomeKind>(kind - kind_names),
                     .id = *id,
                     .source_name = columns[2],
                     .entry_point = columns[3],
                     .cause = columns[4],
                     .nearest = *nearest,
                     .difference = {.spirv_differs_in_debug_information = columns[6] == "debug"}};
  for (size_t i = fixed_columns; i < columns.size(); i += columns_per_field) {
    outcome.difference.fields.push_back({columns[i], from_column(columns[i + 1]), from_column(columns[i + 2])});
  }
  return outcome;
}

}  // namespace scoria::pipeline::cache
