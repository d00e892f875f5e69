#include "tests/outside/tool_folder.h"

#include <elf.h>

#include <cstdlib>
#include <fstream>

#include "support/error.h"

namespace scoria {

ToolFolder::ToolFolder() {
  std::string name = std::filesystem::temp_directory_path() / "scoria_tools_XXXXXX";
  if (!mkdtemp(name.data())) fail_on_file("make", name);
  path_ = name;
}

ToolFolder::~ToolFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

void ToolFolder::write(std::string_view name, std::string_view contents) const {
  std::ofstream(path(name)) << contents;
}

void ToolFolder::run(std::string_view command) const {
  const std::string line = fmt::format("cd '{}' && ({}) 2>errors", path_.string(), command);
  const int status = std::system(line.c_str());  // NOLINT(bugprone-command-processor)
  const std::string errors = read_file(path("errors"));
  if (status != 0 || !errors.empty()) fail(ErrorKind::invalid_input, "{}: {}", command, errors);
}

std::string_view elf_section(std::string_view file, std::string_view name) {
  const auto header = read_at<Elf64_Ehdr>(file, 0);
  const auto section = [&](size_t i) { return read_at<Elf64_Shdr>(file, header.e_shoff + i * sizeof(Elf64_Shdr)); };
  const size_t names = section(header.e_shstrndx).sh_offset;
  for (size_t i = 0; i < header.e_shnum; ++i) {
    if (&file[names + section(i).sh_name] == name) return file.substr(section(i).sh_offset, section(i).sh_size);
  }
  return {};
}

}  // namespace scoria
