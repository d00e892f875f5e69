// Finds which bytes of the private variables each instruction may touch.
#pragma once

#include <vector>

#include "ir/ir.h"

namespace scoria::ir {

// One scalar that is loaded or stored at a constant offset, or else a range of bytes that must stay in memory.
struct PrivateAccess {
  uint64_t address = 0;  // The variable's index, above 32 bits of offset.
  uint32_t size = 0;
  uint32_t time = 0;
  Value loaded = nullptr;  // A scalar load, or an extract from a wider one.
  Use* stored = nullptr;   // An operand of a store.

  unsigned bits() const { return loaded ? loaded->bits : stored ? stored->def()->bits : 0; }
};

struct PrivateAccesses {
  std::vector<PrivateAccess> accesses;  // By address, then by time.
  std::vector<uint32_t> times;          // By id: each instruction's place in program order.
  // The pointers into private variables, and the loads, extracts and stores that they reach. In program order.
  std::vector<Instr*> instrs;
  bool stores_pointer = false;  // One of those stores holds one of those pointers.
};

PrivateAccesses find_private_accesses(const Shader& shader, const Impl& impl);

}  // namespace scoria::ir
