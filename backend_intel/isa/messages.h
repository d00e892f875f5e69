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
  // `bytes` (16 to 128) in a row, whatever the execution mask. Dword 2 of the header has the offset, in units of 16.
  block,
  // The same, with the offset in bytes and aligned to 4.
  unaligned_block,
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
  uint8_t binding = 0;
  uint8_t lanes = 0;
  uint8_t components = 1;  // A bit for each.
  uint8_t bytes = 4;
  AtomicOperation operation = AtomicOperation::add;
  bool returns = false;  // Of an atomic or a fence.

  bool is_block() const { return shape == DataShape::block || shape == DataShape::unaligned_block; }
  bool needs_header() const { return is_block() || access == Access::fence; }
  // In registers.
  unsigned address_length() const;
  unsigned data_length() const;
  unsigned response_length() const;
};

// A read, write or atomic on a storage image, whose texels the data cache converts.
bool is_typed_message(Sfid sfid, uint32_t descriptor);

// Nothing, for a message that DataMessage cannot describe: typed access, 64-bit and float atomics, media blocks.
std::optional<DataMessage> decode_data_message(Sfid sfid, uint32_t descriptor);

}  // namespace scoria::intel
