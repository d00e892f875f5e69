// LLVM's symbolic forms of immediates, for the printer.
#pragma once

#include <cstdint>
#include <string>

#include "backend_amd/isa/instruction.h"

namespace scoria::amd {

// The operand of a sopp instruction. It is empty if there is none.
std::string program_control_text(Opcode opcode, int32_t immediate);
std::string swizzle_text(uint32_t pattern);
std::string dpp_text(const Dpp& dpp);
std::string export_target_text(unsigned target);

}  // namespace scoria::amd
