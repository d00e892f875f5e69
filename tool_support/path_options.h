// CLI11 options that hold paths. CLI11 would read a path with operator>>, which stops at a space.
#pragma once

#include <CLI/CLI.hpp>

#include "tool_support/files.h"

namespace scoria {

inline CLI::Option* add_path(CLI::App& command, const std::string& name, Path& path, const std::string& help) {
  const auto set = [&path](const std::string& text) { path = text; };
  return command.add_option_function<std::string>(name, set, help)->type_name("PATH");
}

inline CLI::Option* add_paths(CLI::App& command, const std::string& name, std::vector<Path>& paths,
                              const std::string& help) {
  const auto set = [&paths](const std::vector<std::string>& texts) { paths.assign(texts.begin(), texts.end()); };
  return command.add_option_function<std::vector<std::string>>(name, set, help)->type_name("PATH");
}

}  // namespace scoria
