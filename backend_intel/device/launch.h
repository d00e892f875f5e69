// What every stage does to start threads on the emulator: it stands for the command streamer and the thread dispatcher.
#pragma once

#include <memory>

#include "backend_intel/device/units.h"
#include "backend_intel/emulator/emulator.h"
#include "codegen/launch/borrowed.h"
#include "codegen/launch/memory_map.h"
#include "codegen/launch/trace.h"
#include "support/bits.h"

namespace scoria::intel {

// Any compiler's code can be loaded, given its Parameters. With no host, addresses are not checked, and there is no
// texture unit. Throws Error if the parameters are wrong.
std::unique_ptr<codegen::EmulatedShader> load(const codegen::Binary& binary, const codegen::EmulationHost* host);
std::vector<uint64_t> code_words(const codegen::Binary& binary);

struct LoadedShader {
  LoadedShader(const codegen::Binary& binary, const codegen::EmulationHost* device);

  // From one thread's scratch memory to the next's.
  uint32_t scratch_stride() const { return align_up(parameters.scratch_bytes, 1024U); }

  const codegen::EmulationHost* host;
  Parameters parameters;
  std::array<uint32_t, 3> workgroup_size;
  uint32_t group_threads;
  Program program;
  mutable codegen::TraceOnce trace;
};

// What a draw adds to the Root.
struct DrawConstants {
  uint32_t base_vertex = 0;
  uint32_t base_instance = 0;
  uint32_t draw_index = 0;
  uint32_t view_index = 0;
  std::array<std::array<float, 2>, 4> sample_positions = {};
};

// One worker's threads of one shader, for as long as their state stays the same.
class Launch {
 public:
  // `scratch` has room for a group's threads. Throws Error if the shader is of another stage.
  Launch(const LoadedShader& shader, HardwareStage stage, const codegen::DispatchState& state, std::byte* scratch,
         const DrawConstants& draw = {});

  // For a stage to add its own shared functions.
  Environment& environment() { return environment_; }
  // Returns a group's threads, with r0 and their constants loaded. SCORIA_DEBUG traces one thread of each shader: the
  // first that may be.
  ThreadGroup& begin(bool may_trace = true);
  // For a rule that the emulator cannot see broken.
  [[noreturn]] void refuse(std::string_view what) const;

 private:
  void gather_constants();

  const LoadedShader& shader_;
  alignas(32) Root root_ = {};
  codegen::MemoryMap memory_;
  StateHeap heap_;
  Sampler sampler_{heap_};
  StorageImages images_{heap_};
  Environment environment_;
  std::array<uint32_t, max_constant_registers * register_dwords> constants_;
  uint32_t first_constant_ = 0;  // Both are in words.
  uint32_t constant_count_ = 0;
  codegen::Borrowed<ThreadGroup> threads_;
};

// compute_threads.cpp. The per-thread constants of a whole group, end to end.
std::vector<uint32_t> per_thread_constants(const LoadedShader& shader);
void run_workgroups(const LoadedShader& shader, std::span<const uint32_t> per_thread,
                    const codegen::DispatchState& state, const codegen::WorkgroupRow& row, std::byte* scratch);

// vertex_threads.cpp
void shade_vertices(const LoadedShader& shader, const codegen::DispatchState& state, const codegen::VertexBatch& batch,
                    std::byte* scratch);

// pixel_threads.cpp. The launcher takes that many bytes of the scratch memory, before the thread's.
uint32_t pixel_input_rows(const Parameters& parameters);
size_t pixel_launcher_bytes();
std::unique_ptr<codegen::FragmentLauncher> start_pixels(const LoadedShader& shader, const codegen::DispatchState& state,
                                                        const codegen::FragmentConstants& constants,
                                                        std::byte* scratch);

}  // namespace scoria::intel
