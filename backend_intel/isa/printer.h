// Instructions as text, as `iga64 -p=12p1 -n -Xprint-hex-floats` has them but for spacing and comments.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "backend_intel/isa/instruction.h"

namespace scoria::intel {

std::string to_text(const Instruction& instruction);

// A line for each instruction. A word that starts none is printed as a comment.
std::string disassemble(std::span<const uint64_t> code);

}  // namespace scoria::intel
