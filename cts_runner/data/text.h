// Lists and CSV files as people save them, and text quoted for CSV and for the shell.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "tool_support/files.h"
#include "tool_support/text.h"

namespace scoria::cts {

// Visits each line that has content, without byte order mark, comment or surrounding space.
// An error thrown by `visit` gains the file's name and the line number.
void for_each_line(const Path& path, const std::function<void(std::string_view)>& visit);

// As for_each_line, for a CSV file that starts each row with a case name. A header and empty rows are left out.
using Fields = std::vector<std::string>;
void for_each_row(const Path& path, const std::function<void(const Fields&)>& visit);

std::string hash_text(std::string_view text);

std::string csv_quoted(std::string_view text);

// `text` as a POSIX shell reads it back as one word.
std::string shell_quoted(std::string_view text);

}  // namespace scoria::cts
