#include "cli/terminal.h"

#include <algorithm>

#include "tool_support/text.h"

namespace scoria::cli {

void write_line(std::FILE* stream, std::string_view text) {
  if (stream != stdout) std::fflush(stdout);
  std::fputs((printable(text) + '\n').c_str(), stream);
}

void print_lines(std::string_view text) {
  for (const std::string_view line : split_lines(text)) write_line(stdout, line);
}

void print_error(std::string_view message) {
  const char* prefix = "scoria: ";
  for (const std::string_view line : split_lines(trim(message))) {
    write_line(stderr, prefix + std::string(line));
    prefix = "  ";
  }
}

void print_table(std::string_view alignments, std::vector<Row> rows) {
  std::vector<size_t> widths(alignments.size());
  for (Row& row : rows) {
    for (size_t column = 0; column < row.size(); ++column) {
      row[column] = printable(row[column]);
      widths[column] = std::max(widths[column], row[column].size());
    }
  }
  for (const Row& row : rows) {
    std::string line;
    for (size_t column = 0; column < row.size(); ++column) {
      const size_t padding = widths[column] - row[column].size();
      const size_t before = alignments[column] == '>' ? padding : 0;
      line.append(before, ' ').append(row[column]).append(padding - before + 2, ' ');
    }
    line.resize(line.find_last_not_of(' ') + 1);
    std::puts(line.c_str());
  }
}

std::string counted(size_t count, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", count, count == 1 ? one : many);
}

std::string hexadecimal(std::span<const uint8_t> bytes) {
  std::string digits;
  for (const uint8_t byte : bytes) digits += fmt::format("{:02x}", byte);
  return digits;
}

}  // namespace scoria::cli
