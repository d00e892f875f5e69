#include "cts_runner/data/text.h"

#include <algorithm>
#include <fstream>
#include <utility>

#include "support/error.h"
#include "support/hash.h"

namespace scoria::cts {
namespace {

// The position of the first `wanted` outside double quotes, or the size of `text`.
size_t find_unquoted(std::string_view text, char wanted) {
  for (size_t from = 0;;) {
    const size_t found = std::min(text.find(wanted, from), text.size());
    const size_t opening = text.substr(0, found).find('"', from);
    if (opening == std::string_view::npos) return found;
    const size_t closing = text.find('"', opening + 1);
    if (closing == std::string_view::npos) return text.size();
    from = closing + 1;
  }
}

std::string csv_unquoted(std::string_view field) {
  if (field.size() < 2 || !field.starts_with('"') || !field.ends_with('"')) return std::string(field);
  std::string text(trim(field.substr(1, field.size() - 2)));
  for (size_t at = 0; (at = text.find("\"\"", at)) != std::string::npos; ++at) text.erase(at, 1);
  return text;
}

void split_fields(std::string_view line, Fields& fields) {
  fields.clear();
  while (!line.empty()) {
    const size_t comma = find_unquoted(line, ',');
    fields.push_back(csv_unquoted(trim(line.substr(0, comma))));
    line.remove_prefix(std::min(comma + 1, line.size()));
  }
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
}

std::string enclosed(std::string_view text, char quote, std::string_view escaped_quote) {
  std::string result = quote + std::string(text);
  for (size_t at = 1; (at = result.find(quote, at)) != std::string::npos; at += escaped_quote.size()) {
    result.replace(at, 1, escaped_quote);
  }
  return result + quote;
}

}  // namespace

void for_each_line(const Path& path, const std::function<void(std::string_view)>& visit) {
  std::ifstream file = open_for_reading(path);
  std::string buffer;
  for (size_t number = 1; std::getline(file, buffer); ++number) {
    std::string_view line = without_byte_order_mark(buffer);
    try {
      if (line.find('\0') != std::string_view::npos) fail(ErrorKind::invalid_input, "this is not UTF-8 text");
      if (trim(line).find('\r') != std::string_view::npos) {
        fail(ErrorKind::invalid_input, "lines must end in LF or CRLF, not in CR alone");
      }
      line = trim(line.substr(0, find_unquoted(line, '#')));
      if (!line.empty()) visit(line);
    } catch (const Error& error) {
      fail(error.kind(), "{}:{}: {}", path.native(), number, error.what());
    }
  }
  if (file.bad()) fail_on_file("read", path);
}

void for_each_row(const Path& path, const std::function<void(const Fields&)>& visit) {
  Fields fields;
  bool first = true;
  for_each_line(path, [&](std::string_view line) {
    split_fields(line, fields);
    if (fields.empty()) return;
    // Every case name has a dot.
    const bool header = std::exchange(first, false) && fields.size() > 1 && line.find('.') == std::string_view::npos;
    if (!header) visit(fields);
  });
}

std::string hash_text(std::string_view text) { return to_string(hash_bytes(std::as_bytes(std::span(text)))); }

std::string csv_quoted(std::string_view text) { return enclosed(text, '"', "\"\""); }

std::string shell_quoted(std::string_view text) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("_-+=.,:/").find(c) != std::string_view::npos;
  };
  return !text.empty() && std::ranges::all_of(text, is_plain) ? std::string(text) : enclosed(text, '\'', "'\\''");
}

}  // namespace scoria::cts
