#include "tool_support/files.h"

#include <cerrno>
#include <fstream>
#include <sstream>
#include <system_error>

#include "support/error.h"

namespace scoria {

void fail_on_file(std::string_view action, const Path& path) {
  const std::string cause = std::generic_category().message(errno);
  fail(ErrorKind::invalid_input, "cannot {} {}: {}", action, path.native(), cause);
}

std::ifstream open_for_reading(const Path& path) {
  std::ifstream file(path, std::ios::binary);
  file.peek();  // A folder opens, and fails only here.
  if (file.fail()) fail_on_file("read", path);
  return file;
}

std::string read_file(const Path& path) {
  std::ostringstream content;
  content << open_for_reading(path).rdbuf();
  return std::move(content).str();
}

void write_file(const Path& path, const std::function<void(std::ostream&)>& write) {
  if (std::filesystem::is_other(path)) fail(ErrorKind::invalid_input, "{} is not a regular file", path.native());
  const Path temporary = path.native() + ".part";
  std::ofstream file(temporary, std::ios::binary);
  if (file) write(file);
  file.close();
  if (!file) fail_on_file("write", path);
  std::filesystem::rename(temporary, path);
}

}  // namespace scoria
