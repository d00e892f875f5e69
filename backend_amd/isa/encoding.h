// Instructions to machine code and back.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "backend_amd/isa/instruction.h"

namespace scoria::amd {

// Why the hardware has no such instruction, or nullptr if it has: a wrong kind of operand, a misaligned SGPR tuple, two
// literals, too many scalar sources, a modifier that the opcode lacks, a bank conflict in a dual-issue pair.
const char* encoding_problem(const Instruction& instruction, unsigned wave_size);

// Whether an instruction of vop1, vop2 or vopc needs the 64-bit encoding.
bool is_promoted_to_vop3(const Instruction& instruction);

// Appends one to three dwords. It throws if a value does not fit its field, and, in checked builds, if there is an
// encoding_problem().
void encode(const Instruction& instruction, unsigned wave_size, std::vector<uint32_t>& code);

struct Decoded {
  Instruction instruction;
  unsigned dwords = 0;
};

// The instruction at the start of `code`. There is none unless encode() would give these bits for it.
std::optional<Decoded> decode(std::span<const uint32_t> code, unsigned wave_size);

}  // namespace scoria::amd
