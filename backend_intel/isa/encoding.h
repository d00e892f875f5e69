// Instructions to machine code and back. Code is counted in 8-byte words: one for a compacted instruction, or two.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "backend_intel/isa/instruction.h"

namespace scoria::intel {

// Appends it. Throws if a value has no encoding, or if it is `compacted` and cannot be. It does not apply
// broken_constraint().
void encode(const Instruction& instruction, std::vector<uint64_t>& code);

// The same, but compacted if it can be, whatever `compacted` says.
void encode_shortest(const Instruction& instruction, std::vector<uint64_t>& code);

// Whether `compacted` may be set. Branches never may, so sizes are known before their targets are.
bool can_compact(const Instruction& instruction);

// The instruction at the start of `code`; nothing if it is cut short, or has an opcode or a value that we do not know.
// Bits that have no meaning in its format are ignored.
std::optional<Instruction> decode(std::span<const uint64_t> code);

}  // namespace scoria::intel
