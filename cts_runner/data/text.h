// Text files as people save them, and text from other programs made safe to pass on.
#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

namespace scoria::cts {

using Path = std::filesystem::path;

// Throws an error that names `path` and the cause in errno. `action` is a verb, such as "read".
[[noreturn]] void fail_on_file(std::string_view action, const Path& path);

std::string read_file(const Path& path);

// Replaces the file whole or not at all.
void write_file(const Path& path, const std::function<void(std::ostream&)>& write);

// Visits each line that has content, without byte order mark, comment or surrounding space.
// An error thrown by `visit` gains the file's name and the line number.
void for_each_line(const Path& path, const std::function<void(std::string_view)>& visit);

// As for_each_line, for a CSV file that starts each row with a case name. A header and empty rows are left out.
using Fields = std::vector<std::string>;
void for_each_row(const Path& path, const std::function<void(const Fields&)>& visit);

std::string_view trim(std::string_view text);

std::string hash_text(std::string_view text);

std::string csv_quoted(std::string_view text);

// `text` as a POSIX shell reads it back as one word.
std::string shell_quoted(std::string_view text);

// Spells control characters and broken UTF-8 as C escapes, so that the text is one line and is valid in XML.
std::string printable(std::string_view text);

}  // namespace scoria::cts
