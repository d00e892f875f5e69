// Prints x86 code with Zydis, which is opened only now so that the driver does not depend on it.
#pragma once

#include <vector>

#include "codegen/binary.h"

namespace scoria::cpu {

// Addresses are offsets into the binary's code. Throws Error if Zydis is not installed.
std::vector<codegen::DisassembledInstruction> disassemble(const codegen::Binary& binary);

}  // namespace scoria::cpu
