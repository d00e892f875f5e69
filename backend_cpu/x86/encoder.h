// Turns an allocated program into position-independent bytes.
#pragma once

#include <cstddef>
#include <vector>

#include "backend_cpu/x86/assembler.h"
#include "codegen/register_allocator.h"

namespace scoria::cpu {

struct EncodedProgram {
  std::vector<std::byte> bytes;
  uint32_t entry_offset = 0;
  uint32_t start_offset = 0;  // Past the prologue.
  uint32_t spill_bytes = 0;
  uint32_t instructions = 0;
  std::vector<uint32_t> backward_jumps;                        // Where each ends, with its 32-bit displacement.
  std::vector<std::pair<uint32_t, ir::LocationId>> locations;  // Each holds from its offset to the next.
};

EncodedProgram encode(const Program& program, const codegen::Allocation& allocation, uint32_t frame_count);

}  // namespace scoria::cpu
