// LLVM's assembler and disassembler for gfx1100. Each call starts a process, and throws what that complains of.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tests/outside/tool_folder.h"

namespace scoria::amd {

// Labels may be used.
std::vector<uint32_t> llvm_assemble(std::string_view text, unsigned wave_size);

// A line for each instruction, with no indentation: what disassemble() should give.
std::string llvm_disassemble(std::span<const uint32_t> code, unsigned wave_size);

// Bytes as code, padded to a whole dword.
std::vector<uint32_t> to_dwords(std::string_view bytes);

}  // namespace scoria::amd
