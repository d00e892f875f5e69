// LLVM's assembler and disassembler for gfx1100. Each call starts a process, and throws what that complains of.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tool_support/files.h"

namespace scoria::amd {

// A temporary folder in which LLVM's tools run.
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

// Labels may be used.
std::vector<uint32_t> llvm_assemble(std::string_view text, unsigned wave_size);

// A line for each instruction, with no indentation: what disassemble() should give.
std::string llvm_disassemble(std::span<const uint32_t> code, unsigned wave_size);

// A value at some offset of a file.
template <typename T>
T read_at(std::string_view file, size_t offset) {
  T value;
  file.copy(reinterpret_cast<char*>(&value), sizeof value, offset);
  return value;
}

// Bytes as code, padded to a whole dword.
std::vector<uint32_t> to_dwords(std::string_view bytes);

// The contents of a section of an ELF file. It is empty if there is no such section.
std::string_view elf_section(std::string_view file, std::string_view name);

}  // namespace scoria::amd
