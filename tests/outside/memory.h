// The allocations of a test.
#pragma once

#include <cstdint>
#include <vector>

#include "codegen/address_space.h"

namespace scoria {

class TestMemory : public codegen::AddressSpace {
 public:
  // Returns its address.
  uint64_t add(const auto& container) {
    allocations_.push_back(
        {reinterpret_cast<uintptr_t>(container.data()), container.size() * sizeof *container.data()});
    return allocations_.back().address;
  }

  codegen::AddressRange find(uint64_t address) const override {
    for (const codegen::AddressRange& allocation : allocations_) {
      if (allocation.holds(address, 1)) return allocation;
    }
    return {};
  }

 private:
  std::vector<codegen::AddressRange> allocations_;
};

}  // namespace scoria
