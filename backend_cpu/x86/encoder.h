// Turns an allocated program into position-independent bytes.
#pragma once

#include <atomic>
#include <cstddef>
#include <span>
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

// A copy of the code whose backward jumps each test the flag on their way, and return to the host if it is set.
std::vector<std::byte> make_stoppable(std::span<const std::byte> code, std::span<const uint32_t> backward_jumps,
                                      const std::atomic<bool>& stop);

}  // namespace scoria::cpu
