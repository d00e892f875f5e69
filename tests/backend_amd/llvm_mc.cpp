#include "tests/backend_amd/llvm_mc.h"

#include <elf.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "support/error.h"

namespace scoria::amd {
namespace {

std::string run_llvm_mc(std::string_view options, std::string_view input, unsigned wave_size) {
  const ToolFolder folder;
  folder.write("in", input);
  folder.run(
      fmt::format("llvm-mc-19 -triple=amdgcn -mcpu=gfx1100 -mattr=+wavefrontsize{} {} in -o out", wave_size, options));
  return read_file(folder.path("out"));
}

}  // namespace

ToolFolder::ToolFolder() {
  std::string name = std::filesystem::temp_directory_path() / "scoria_llvm_XXXXXX";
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

std::vector<uint32_t> to_dwords(std::string_view bytes) {
  std::vector<uint32_t> code((bytes.size() + 3) / 4);
  bytes.copy(reinterpret_cast<char*>(code.data()), bytes.size());
  return code;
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

std::vector<uint32_t> llvm_assemble(std::string_view text, unsigned wave_size) {
  const std::string object = run_llvm_mc("-filetype=obj", text, wave_size);
  return to_dwords(elf_section(object, ".text"));
}

std::string llvm_disassemble(std::span<const uint32_t> code, unsigned wave_size) {
  std::string bytes;
  for (const uint32_t word : code) {
    bytes += fmt::format("{} {} {} {}\n", word & 255, word >> 8 & 255, word >> 16 & 255, word >> 24);
  }
  std::istringstream lines(run_llvm_mc("-disassemble", bytes, wave_size));
  std::string text;
  for (std::string line; std::getline(lines >> std::ws, line);) {
    if (line != ".text") text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

}  // namespace scoria::amd
