// Instructions as text, exactly as LLVM's disassembler writes them.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "backend_amd/isa/instruction.h"

namespace scoria::amd {

std::string to_string(const Instruction& instruction, unsigned wave_size);
std::string register_name(Operand first, unsigned count);

// A line for each instruction, which llvm-mc assembles to the same code. What does not decode becomes `.long`.
// With `annotated`, each line ends in a comment that has its byte offset and its dwords.
std::string disassemble(std::span<const uint32_t> code, unsigned wave_size, bool annotated = false);

}  // namespace scoria::amd
