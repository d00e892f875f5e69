// The interpreter's memory and pointers. A global pointer is a host address. Any other holds the number of a region
// in its high half, where 0 is null, and an offset that wraps in its low half.
#pragma once

#include "ir/interpreter/workgroup.h"

namespace scoria::ir::interpreter {

class Memory {
 public:
  explicit Memory(const Workgroup& workgroup);

  // Gives shared and private memory, and the inputs, their first contents.
  void start_workgroup();

  uint64_t variable_pointer(uint32_t variable) const { return variable_pointers_[variable]; }
  uint64_t buffer_pointer(uint32_t set, uint32_t binding, uint32_t index) const;
  // The pointer that the base of a lowered access stands for.
  uint64_t base_pointer(Space space, uint64_t base) const;
  static uint64_t advance(Space space, uint64_t pointer, uint64_t bytes);
  uint32_t bytes_left(uint64_t pointer) const;

  // Where `size` bytes are for this invocation. Out of bounds, it is null in a buffer or in shared memory, and
  // otherwise throws.
  std::byte* locate(Space space, uint64_t pointer, uint32_t size, uint32_t invocation) const;

 private:
  struct Region {
    std::byte* data = nullptr;
    uint64_t size = 0;
    uint64_t invocation_stride = 0;
  };

  uint64_t add_region(Region region);
  uint64_t allocate(Space space, uint32_t size);
  void place_variables();
  const Region& region_of(uint64_t pointer) const;
  uint64_t handle_pointer(uint32_t handle) const;
  std::byte* locate_global(uint64_t address, uint32_t size) const;
  void start_interface(const Variable& variable, Region& region) const;

  const Workgroup& workgroup_;
  const Dispatch& dispatch_;
  std::vector<Region> regions_ = {{nullptr, 0, 0}};
  std::vector<std::vector<std::byte>> allocations_;
  std::array<std::byte, push_constant_bytes> push_constants_ = {};
  std::vector<uint64_t> variable_pointers_;
  std::vector<uint64_t> buffer_pointers_;  // As in Dispatch::buffers.
  uint64_t lowered_private_;
  uint64_t lowered_shared_;
  uint64_t push_constant_pointer_;
};

}  // namespace scoria::ir::interpreter
