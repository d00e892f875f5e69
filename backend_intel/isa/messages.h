// The descriptors of send instructions.
#pragma once

#include <cstdint>
#include <optional>

#include "backend_intel/isa/instruction.h"

namespace scoria::intel {

// What every message's descriptors say, in registers. The payload is the two parts end to end, split anywhere.
struct MessageLengths {
  unsigned first = 0;   // From source 0. The header counts.
  unsigned second = 0;  // From source 1.
  unsigned response = 0;
  bool has_header = false;

  static constexpr MessageLengths from(uint32_t descriptor, uint32_t extended) {
    return {descriptor >> 25 & 15, extended >> 6 & 31, descriptor >> 20 & 31, (descriptor >> 19 & 1) != 0};
  }
  constexpr uint32_t descriptor_bits() const { return first << 25 | response << 20 | unsigned{has_header} << 19; }
  constexpr uint32_t extended_bits() const { return second << 6; }
};

// A message that ends a thread has its payload in this register or above.
inline constexpr unsigned first_final_register = 112;

// The gateway's function, in the descriptor's low 3 bits. sync.bar then waits for the other threads.
inline constexpr uint32_t gateway_signal_barrier = 4;

// The binding table indices that name no entry of the table.
namespace binding {
inline constexpr uint8_t bindless = 252;  // The extended descriptor's bits 31 to 12 locate the surface state.
inline constexpr uint8_t stateless_incoherent = 253, shared_memory = 254, stateless = 255;
}  // namespace binding

enum class Access : uint8_t { read, write, atomic, fence };

enum class DataShape : uint8_t {
  none,
  // Each lane has an address aligned to 4, and moves those of the four dwords there that `components` names. Data has
  // a dword for every lane of one component, and then the next.
  untyped,
  // Each lane has any address, and moves `bytes` (1, 2 or 4), in the low end of a dword.
  bytes,
  // `bytes` (16, 32, 64 or 128) in a row. Dword 2 of the header has the offset, in units of 16; or dwords 0 and 1 have
  // a long address, aligned to 16. With (W) all of it moves, and otherwise dword n goes by lane n % size.
  block,
  // The same, with the offset or address in bytes and aligned to 4. It only reads.
  unaligned_block,
  // `bytes` (32, 64 or 128) in a row, at `scratch_register` of the thread's scratch memory. The header is r0.
  scratch,
};

enum class AtomicOperation : uint8_t {
  and_ = 1,
  or_,
  xor_,
  exchange,
  increment,
  decrement,
  add,
  subtract,
  reverse_subtract,
  signed_max,
  signed_min,
  unsigned_max,
  unsigned_min,
  compare_exchange,  // The comparand comes first.
};

// A message to the data cache or the constant cache. Its payload is the header if any, an address for each lane, and
// then the data.
struct DataMessage {
  Access access = Access::read;
  DataShape shape = DataShape::none;
  bool long_addresses = false;  // 64-bit addresses; otherwise 32-bit offsets into the binding.
  uint8_t binding = 0;          // Long addresses need a stateless one.
  uint8_t lanes = 0;            // 8 or 16, and 0 for a block or a fence. An atomic with long addresses has 8.
  uint8_t components = 1;       // A bit for each. A write cannot leave a gap.
  uint8_t bytes = 4;            // 8 for a 64-bit atomic, which needs long addresses and has a qword for each lane.
  AtomicOperation operation = AtomicOperation::add;
  bool returns = false;           // Of an atomic or a fence.
  uint16_t scratch_register = 0;  // An offset in units of 32 bytes, below 4096.

  bool is_block() const { return shape >= DataShape::block; }
  bool needs_header() const { return is_block() || access == Access::fence; }
  // In registers.
  unsigned address_length() const;
  unsigned data_length() const;
  unsigned response_length() const;

  bool operator==(const DataMessage&) const = default;
};

// A read, write or atomic on a storage image, whose texels the data cache converts.
bool is_typed_message(Sfid sfid, uint32_t descriptor);

// Nothing, for a message that DataMessage cannot describe: typed access, float atomics, media blocks.
std::optional<DataMessage> decode_data_message(Sfid sfid, uint32_t descriptor);

// The send for a message, with the header or the addresses in source 0 and the data in source 1. A block read from a
// surface goes through the constant cache if `is_constant`. For a bindless surface, the caller puts `extended`, with
// the surface's bits added, in a0. Throws if the hardware has no such message.
Send encode_data_message(const DataMessage& message, bool is_constant = false);

// Source 0 is one register, with the barrier's id from r0.2 in its dword 2.
inline constexpr Send signal_barrier_message{
    .sfid = Sfid::gateway, .descriptor = MessageLengths{.first = 1}.descriptor_bits() | gateway_signal_barrier};
// Source 0 is a copy of r0. Bit 4 says that the thread has no URB entry to release.
inline constexpr Send end_compute_thread_message{.sfid = Sfid::thread_spawner,
                                                 .descriptor = MessageLengths{.first = 1}.descriptor_bits() | 16,
                                                 .end_of_thread = true};

}  // namespace scoria::intel
