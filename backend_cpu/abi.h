// The contract between generated code and the host: its arguments, and the memory that it works in.
//
// The code runs a workgroup as batches of lanes in lockstep. Without barriers, it loops over the batches itself.
// With them, each batch has a frame of its own, and a barrier notes where its batch resumes and goes on with the next.
//
// A thread's scratch memory is a Worker, then shared memory, then for each frame: private memory, Frame, spill slots.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "codegen/executable.h"
#include "ir/host_call.h"

namespace scoria::cpu {

// A batch is one or more slices, each the lanes of one AVX2 register.
inline constexpr uint32_t slice_lanes = 8;
inline constexpr uint32_t vector_bytes = 32;
inline constexpr uint32_t max_batch_lanes = 64;

// What ir::Op::argument can name.
enum class Argument : uint8_t { dispatch_state, first_x, y, z, end_x, first_invocation };

// The layout of an access by several lanes, packed to fit an immediate.
struct AccessShape {
  int32_t stride : 12 = 0;  // From one lane to the next.
  uint32_t lanes : 7 = 1;
  uint32_t component_bytes : 4 = 4;
  uint32_t components : 3 = 1;
  uint32_t gathers : 1 = 0;  // The lanes' offsets are in Worker::lane_tables[0], with no stride.
  uint32_t stores : 1 = 0;
  uint32_t unused : 4 = 0;

  uint32_t lane_bytes() const { return component_bytes * components; }
  // Where lane 0 is in the window: the smallest range that holds every lane.
  uint32_t lead() const { return stride < 0 ? -stride * (lanes - 1) : 0; }
  uint32_t window_bytes() const { return (stride < 0 ? -stride : stride) * (lanes - 1) + lane_bytes(); }
};

// An access that is partly out of bounds. The code loads from or stores to
// Worker::bounce as if it were the window, and the host copies between that and the real memory.
struct SlowAccess {
  std::byte* base;
  uint32_t size;
  uint32_t window_offset;
  uint32_t active_lanes;  // For a store.
  AccessShape shape;
};

inline constexpr uint32_t max_window_bytes = 2048;
inline constexpr uint32_t lane_table_count = 7;

struct Worker {
  const codegen::DispatchState* dispatch_state;
  uint32_t first_x, y, z, end_x;  // The row of workgroups to run.
  uint32_t running_batches;       // That have not yet finished the workgroup.
  struct Frame* first_frame;
  void (*slow_path)(Worker*);
  SlowAccess slow_access;
  const void* call_data;
  std::array<uint64_t, 4> host_call;  // The function and its first three arguments.
  // Where vectors are put to be read lane by lane.
  alignas(64) std::array<std::array<uint32_t, max_batch_lanes * 2>, lane_table_count> lane_tables;
  alignas(64) std::array<std::byte, max_window_bytes> bounce;
  alignas(64) std::array<uint32_t, (1 + ir::max_host_call_words) * max_batch_lanes> host_call_rows;
};

inline constexpr uint32_t shared_memory_offset = sizeof(Worker);

struct alignas(vector_bytes) Frame {
  const void* resume;
  Frame* next;  // Frames form a ring.
  uint32_t first_invocation;
};

// Binary::parameters starts with this. Then comes the end of each jump that leads backwards: every loop has one.
struct Parameters {
  uint32_t batch_lanes;
  uint32_t frame_count;
  uint32_t shared_bytes;
  uint32_t private_bytes;  // Of a frame. Each of the three is a multiple of vector_bytes.
  uint32_t spill_bytes;
  uint32_t start_offset;  // Where in the code each batch starts.
};

using EntryPoint = void (*)(Worker*);

}  // namespace scoria::cpu
