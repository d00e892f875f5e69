#include "tests/backend_amd/llvm_mc.h"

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

std::vector<uint32_t> to_dwords(std::string_view bytes) {
  std::vector<uint32_t> code((bytes.size() + 3) / 4);
  bytes.copy(reinterpret_cast<char*>(code.data()), bytes.size());
  return code;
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
