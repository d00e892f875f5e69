// What every stage does to start waves on the emulator: it stands for the command processor and the wave launcher.
#pragma once

#include <memory>
#include <optional>

#include "backend_amd/abi.h"
#include "backend_amd/device/textures.h"
#include "backend_amd/emulator/emulator.h"
#include "codegen/launch/borrowed.h"
#include "codegen/launch/memory_map.h"
#include "codegen/launch/trace.h"

namespace scoria::amd {

// Throws Error if the binary is not one of this back end's.
Parameters read_parameters(const codegen::Binary& binary);
std::vector<uint32_t> code_words(const codegen::Binary& binary);

struct LoadedShader {
  // With no host, addresses are not checked, and there is no texture unit.
  LoadedShader(const codegen::Binary& binary, const codegen::EmulationHost* device);

  const codegen::EmulationHost* host;
  Parameters parameters;
  Program program;
  mutable codegen::TraceOnce trace;
};

// One thread's waves of one shader, for as long as their state stays the same.
class Launch {
 public:
  // Throws Error if the shader is of another stage.
  Launch(const LoadedShader& shader, HardwareStage stage, const codegen::DispatchState& state,
         ExportSink* exports = nullptr);

  Root& root() { return root_; }
  // Lets the shader reach memory of the launcher's own.
  void map(const void* address, size_t size) { memory_.add(address, size); }

  // Returns the waves with their user SGPRs loaded, from `first_user_sgpr` on. SCORIA_DEBUG traces one wave of each
  // shader: the first that may be.
  Workgroup& begin(unsigned wave_count, unsigned first_user_sgpr = 0, bool may_trace = true);
  // For a rule that the emulator cannot see broken.
  [[noreturn]] void refuse(std::string_view what) const;

 private:
  const LoadedShader& shader_;
  alignas(64) Root root_ = {};
  codegen::MemoryMap memory_;
  std::optional<Textures> textures_;
  Environment environment_;
  codegen::Borrowed<Workgroup> waves_;
};

// What each invocation of a workgroup of this size finds in v0.
std::vector<uint32_t> packed_local_ids(std::array<uint32_t, 3> size);
void run_workgroups(const LoadedShader& shader, std::span<const uint32_t> local_ids,
                    const codegen::DispatchState& state, const codegen::WorkgroupRow& row);

// vertex_waves.cpp
size_t vertex_scratch_size();
void shade_vertices(const LoadedShader& shader, const codegen::DispatchState& state, const codegen::VertexBatch& batch,
                    std::byte* scratch);

// pixel_waves.cpp
uint32_t pixel_input_rows(const Parameters& parameters);
uint32_t pixel_parameter_bytes(const Parameters& parameters);
size_t pixel_scratch_size();
std::unique_ptr<codegen::FragmentLauncher> start_pixels(const LoadedShader& shader, const codegen::DispatchState& state,
                                                        const codegen::FragmentConstants& constants,
                                                        std::byte* scratch);

}  // namespace scoria::amd
