#include "codegen/launch/memory_map.h"

namespace scoria::codegen {

MemoryMap::MemoryMap(const EmulationHost* host, const DispatchState& state) : host_(host) {
  for (const MemoryRange& table : state.tables) add(table.address, table.size);
}

void MemoryMap::add(const void* address, size_t size) {
  if (size != 0) known_.at(own_count_++) = {reinterpret_cast<uintptr_t>(address), size};
  known_count_ = own_count_;
}

// Nothing that a running command uses may be freed, so the host need not be asked twice.
AddressRange MemoryMap::find(uint64_t address) const {
  if (!host_) return {0, UINT64_MAX};
  for (const AddressRange& known : std::span(known_).first(known_count_)) {
    if (known.holds(address, 1)) return known;
  }
  const std::span<std::byte> found = host_->find_allocation(address);
  if (known_count_ == known_.size()) known_count_ = own_count_;
  return known_[known_count_++] = {reinterpret_cast<uintptr_t>(found.data()), found.size()};
}

}  // namespace scoria::codegen
