// The memory that one worker's emulated shader may reach during one command.
#pragma once

#include <array>

#include "codegen/address_space.h"
#include "codegen/emulation.h"

namespace scoria::codegen {

class MemoryMap final : public AddressSpace {
 public:
  // It has the state's descriptor tables and the host's allocations. With no host, it has every address.
  MemoryMap(const EmulationHost* host, const DispatchState& state);

  // Adds memory of the launcher's own.
  void add(const void* address, size_t size);
  AddressRange find(uint64_t address) const override;

 private:
  const EmulationHost* host_;
  mutable std::array<AddressRange, 32> known_;  // The launcher's, and then those of the host that were met.
  mutable size_t known_count_ = 0;
  size_t own_count_ = 0;
};

}  // namespace scoria::codegen
