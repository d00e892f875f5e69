// Runs other people's compilers and assemblers, and reads the files that they make.
#pragma once

#include <string_view>

#include "tool_support/files.h"

namespace scoria {

// A temporary folder in which outside tools run.
class ToolFolder {
 public:
  ToolFolder();
  ~ToolFolder();
  ToolFolder(const ToolFolder&) = delete;
  ToolFolder& operator=(const ToolFolder&) = delete;

  Path path(std::string_view name) const { return path_ / name; }
  void write(std::string_view name, std::string_view contents) const;
  // Throws what the shell command writes to stderr.
  void run(std::string_view command) const;

 private:
  Path path_;
};

// A value at some offset of a file.
template <typename T>
T read_at(std::string_view file, size_t offset) {
  T value;
  file.copy(reinterpret_cast<char*>(&value), sizeof value, offset);
  return value;
}

// The contents of a section of an ELF file. It is empty if there is no such section.
std::string_view elf_section(std::string_view file, std::string_view name);

}  // namespace scoria
