#include "tool_support/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace scoria {

std::string_view trim(std::string_view text) {
  constexpr std::string_view space = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(space), text.size()));
  return text.substr(0, text.find_last_not_of(space) + 1);
}

std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  return text.substr(text.starts_with(mark) ? mark.size() : 0);
}

std::vector<std::string_view> split_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    lines.push_back(line.substr(0, line.size() - (line.ends_with('\r') ? 1 : 0)));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
  }
  return lines;
}

std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    // fmt would escape quotes and backslashes too, so they are copied around it.
    const size_t end = std::min(text.find_first_of("\"\\"), text.size());
    const std::string literal = fmt::format("{:?}", text.substr(0, end));
    result.append(literal, 1, literal.size() - 2).append(text.substr(end, 1));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return result;
}

}  // namespace scoria
