// Whole files, with errors that name the file and the cause.
//
// tool_support/ is what Scoria's programs share. The driver never links it.
#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <string>
#include <string_view>

namespace scoria {

using Path = std::filesystem::path;

// Throws an error that names `path` and the cause in errno. `action` is a verb, such as "read".
[[noreturn]] void fail_on_file(std::string_view action, const Path& path);

std::ifstream open_for_reading(const Path& path);

std::string read_file(const Path& path);

// Replaces the file whole or not at all.
void write_file(const Path& path, const std::function<void(std::ostream&)>& write);

}  // namespace scoria
