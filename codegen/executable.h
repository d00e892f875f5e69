// Loaded shader code, and what the engine gives it to run.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "ir/layout.h"

namespace scoria::codegen {

// Host memory that shaders reach. A size of 0 needs no valid address.
struct MemoryRange {
  std::byte* address = nullptr;
  uint32_t size = 0;
};

// All the state of one dispatch, or the descriptors and push constants of a draw. It stays unchanged while that runs.
struct DispatchState {
  std::array<MemoryRange, ir::descriptor_table_count> tables;
  std::array<uint32_t, 3> num_workgroups = {};
  std::array<uint32_t, 3> base_workgroup = {};
  alignas(8) std::array<std::byte, ir::push_constant_bytes> push_constants = {};
};

// Workgroups side by side along x. Ids include the dispatch base.
struct WorkgroupRow {
  std::array<uint32_t, 3> first = {};
  uint32_t count = 0;  // At least 1.
};

inline constexpr size_t scratch_alignment = 64;

class Executable {
 public:
  virtual ~Executable() = default;

  // How much memory of its own each running thread must lend. Its contents need not last between runs.
  virtual size_t scratch_size() const = 0;
  // Runs the workgroups to their end on this thread, which must be in the default floating-point state.
  // Any number of threads may run at once.
  virtual void run(const DispatchState& state, const WorkgroupRow& row, std::byte* scratch) const = 0;
  // Runs code of any stage but compute, once, as one subgroup. `data` is its ir::Op::call_data. Only code that reads
  // descriptors or push constants needs a state.
  virtual void call(const DispatchState* state, const void* data, std::byte* scratch) const = 0;
};

}  // namespace scoria::codegen
