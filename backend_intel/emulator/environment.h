// The rest of the chip, as the emulator sees it: memory, surface states, and the shared functions of graphics.
// An Error that one of them throws becomes a Fault with the instruction's place.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

#include "backend_intel/isa/instruction.h"
#include "codegen/address_space.h"

namespace scoria::intel {

using codegen::AddressSpace;
using Allocation = codegen::AddressRange;

class Surfaces {
 public:
  virtual ~Surfaces() = default;
  // The range in a buffer's surface state. `binding` is an index into the binding table, or binding::bindless. The
  // emulator remembers an answer until its next group.
  virtual Allocation buffer(uint8_t binding, uint32_t extended_descriptor) const = 0;
};

struct Message {
  unsigned thread = 0;
  Sfid sfid = Sfid::sampler;
  uint32_t descriptor = 0;
  uint32_t extended_descriptor = 0;
  unsigned first_channel = 0;
  unsigned lanes = 0;    // The execution size.
  uint32_t enabled = 0;  // A bit for each lane. It is 0 only at the end of a thread.
  bool end_of_thread = false;
  std::span<const uint32_t> payload;  // A copy of both parts, end to end.
  std::span<uint32_t> response;       // The registers themselves: what belongs to a disabled lane must be left alone.
};

// The emulator has checked that the registers exist. What the descriptors and the payload mean is the unit's to check.
class SharedFunction {
 public:
  virtual ~SharedFunction() = default;
  virtual void receive(const Message& message, const AddressSpace& memory) = 0;
};

struct Environment {
  const AddressSpace* memory = nullptr;
  // If one of these six is null, a message that needs it is a fault.
  const Surfaces* surfaces = nullptr;
  SharedFunction* sampler = nullptr;
  SharedFunction* urb = nullptr;
  SharedFunction* render_cache = nullptr;  // It takes render-target writes.
  SharedFunction* images = nullptr;        // It takes the data cache's typed messages.
  SharedFunction* interpolator = nullptr;
  // Stateless 32-bit offsets start here. A block message adds the scratch offset in its header's dword 5, bits 31
  // to 10.
  uint64_t general_state_base = 0;
  const std::atomic<bool>* stop = nullptr;  // Once it is set, a run throws Error.
  // If set, it gets a line for each instruction that thread `traced_thread` runs, with the registers that it wrote.
  std::function<void(std::string_view line)> trace;
  unsigned traced_thread = 0;
};

}  // namespace scoria::intel
