// Memory, as the emulators of GPUs see it.
#pragma once

#include <cstdint>

namespace scoria::codegen {

// GPU addresses are host addresses.
struct AddressRange {
  uint64_t address = 0;
  uint64_t size = 0;

  bool holds(uint64_t start, uint64_t bytes) const {
    return start - address < size && bytes <= size - (start - address);
  }
};

class AddressSpace {
 public:
  virtual ~AddressSpace() = default;
  // The live allocation that holds this byte, or an empty one. An emulator remembers an answer until its next group.
  virtual AddressRange find(uint64_t address) const = 0;
};

}  // namespace scoria::codegen
