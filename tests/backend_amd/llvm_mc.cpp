#include "tests/backend_amd/llvm_mc.h"

#include <elf.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <sstream>

#include "support/error.h"
#include "tool_support/files.h"

namespace scoria::amd {
namespace {

std::string run_llvm_mc(std::string_view options, std::string_view input, unsigned wave_size) {
  const Path folder = std::filesystem::temp_directory_path() / fmt::format("scoria_llvm_mc_{}", getpid());
  std::filesystem::create_directory(folder);
  write_file(folder / "in", [&](std::ostream& out) { out << input; });
  const std::string command =
      fmt::format("cd '{}' && llvm-mc-19 -triple=amdgcn -mcpu=gfx1100 -mattr=+wavefrontsize{} {} in -o out 2>errors",
                  folder.string(), wave_size, options);
  const int status = std::system(command.c_str());  // NOLINT(bugprone-command-processor)
  const std::string errors = read_file(folder / "errors");
  std::string output = status == 0 ? read_file(folder / "out") : "";
  std::filesystem::remove_all(folder);
  if (status != 0 || !errors.empty()) fail(ErrorKind::invalid_input, "llvm-mc: {}", errors);
  return output;
}

template <typename T>
T read_at(std::string_view file, size_t offset) {
  T value;
  std::memcpy(&value, file.substr(offset).data(), sizeof value);
  return value;
}

}  // namespace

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
  const std::string_view bytes = elf_section(object, ".text");
  std::vector<uint32_t> code(bytes.size() / 4);
  for (size_t i = 0; i < code.size(); ++i) code[i] = read_at<uint32_t>(bytes, 4 * i);
  return code;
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
