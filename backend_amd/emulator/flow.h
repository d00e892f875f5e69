// The code that a program's entry can reach, decoded into basic blocks.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "backend_amd/emulator/emulator.h"
#include "backend_amd/isa/instruction.h"

namespace scoria::amd::emulator {

struct Located {
  Instruction instruction;
  uint32_t offset = 0;   // In bytes.
  bool is_known = true;  // If not, it ends its block, and `instruction` means nothing.
};

// Only its last instruction may be a branch, s_barrier or s_endpgm.
struct Block {
  std::vector<Located> instructions;
  std::array<uint32_t, 2> next{};  // The blocks that follow if a branch is not taken, and if it is.
};

struct Flow {
  Flow(std::span<const uint32_t> words, ProgramInfo program_info);

  std::string text_of(const Located& at) const;
  [[noreturn]] void report(Rule rule, const Located& at, std::string_view problem) const;

  std::vector<uint32_t> code;
  ProgramInfo info;
  std::vector<Block> blocks;  // The first is the entry.
  bool loads_parameters = false;
};

}  // namespace scoria::amd::emulator
