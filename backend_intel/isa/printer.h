// Instructions as text, as `iga64 -p=12p1 -Xprint-hex-floats` has them but for spacing and comments.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "backend_intel/isa/instruction.h"

namespace scoria::intel {

// A branch's targets are in bytes from itself.
std::string to_text(const Instruction& instruction);

// A line for each instruction, and a label at each target, named for its offset.
// A word that starts none is printed as a comment.
std::string disassemble(std::span<const uint64_t> code);

}  // namespace scoria::intel
