// Output for people. All of it passes through `printable`, so that no name or message can drive the terminal.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <cstdio>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace scoria::cli {

// Writes `text` as exactly one line.
void write_line(std::FILE* stream, std::string_view text);

template <typename... Args>
void print_line(fmt::format_string<Args...> format, Args&&... args) {
  write_line(stdout, fmt::vformat(format, fmt::make_format_args(args...)));
}

// For text that has lines of its own.
void print_lines(std::string_view text);

// To stderr, after the program's name. Further lines are indented.
void print_error(std::string_view message);

// Aligns the columns, two spaces apart. `alignments` has '<' or '>' for each.
using Row = std::vector<std::string>;
void print_table(std::string_view alignments, std::vector<Row> rows);

// Such as "1 entry" and "2 entries".
std::string counted(size_t count, std::string_view one, std::string_view many);

// Two lower-case digits for each byte.
std::string hexadecimal(std::span<const uint8_t> bytes);

template <typename Texts>
std::string joined(const Texts& texts, std::string_view separator = ", ") {
  std::string result;
  for (const auto& text : texts) result.append(result.empty() ? "" : separator).append(text);
  return result;
}

}  // namespace scoria::cli
