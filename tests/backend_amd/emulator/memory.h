// The allocations of a test.
#pragma once

#include <cstdint>
#include <vector>

#include "backend_amd/emulator/environment.h"

namespace scoria::amd {

class TestMemory : public AddressSpace {
 public:
  // Returns its address.
  uint64_t add(const auto& container) {
    allocations_.push_back(
        {reinterpret_cast<uintptr_t>(container.data()), container.size() * sizeof *container.data()});
    return allocations_.back().address;
  }

  Allocation find(uint64_t address) const override {
    for (const Allocation& allocation : allocations_) {
      if (allocation.holds(address, 1)) return allocation;
    }
    return {};
  }

 private:
  std::vector<Allocation> allocations_;
};

}  // namespace scoria::amd
