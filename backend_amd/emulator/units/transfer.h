// Moves data between VGPRs and memory, at addresses that have been worked out and checked.
#pragma once

#include <array>
#include <cstdint>

#include "backend_amd/emulator/wave.h"
#include "backend_amd/isa/buffer_formats.h"

namespace scoria::amd::emulator {

// A lane's address is base + offsets[lane].
struct Addresses {
  uint64_t base = 0;
  const uint32_t* offsets = nullptr;
  uint64_t lanes = 0;
};

// What a memory instruction moves. The rows of a tuple are `stride` dwords apart.
struct Transfer {
  Transfer(const Wave& wave, const Instruction& in);

  // A load or store of several dwords can be split, and the hardware checks each against a buffer's end.
  unsigned parts() const { return op->atomic() == Atomic::none && bytes > 4 ? bytes / 4 : 1; }
  Transfer part(unsigned index) const;

  const OpcodeInfo* op;
  unsigned bytes;
  unsigned stride;
  uint32_t* dst = nullptr;
  const uint32_t* data = nullptr;
  const uint32_t* comparand = nullptr;
};

// An atomic takes a lock only in memory that `is_shared` with other threads.
void run_transfer(const Transfer& transfer, const Addresses& at, bool is_shared);
// For the lanes whose address is out of range.
void zero_result(const Transfer& transfer, uint64_t lanes);

// Both of those, with conversion. `selectors` is a descriptor's DST_SEL, which arranges what is loaded.
void transfer_formatted(const Transfer& transfer, const BufferFormat& format, uint32_t selectors, const Addresses& at,
                        uint64_t out_of_range);

}  // namespace scoria::amd::emulator
