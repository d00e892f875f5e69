// Finds the surface and sampler states that a message names.
//
// The hardware has heaps, and tables that point into them. Here the bound descriptor tables, end to end, stand for the
// heaps, and a shader's Parameters for the tables.
#pragma once

#include <memory>

#include "backend_intel/abi.h"
#include "backend_intel/device/sampler_state.h"
#include "backend_intel/device/surface_state.h"
#include "backend_intel/emulator/environment.h"
#include "codegen/launch/texture_call.h"

namespace scoria::intel {

// A surface with texels, as the texture routines take it.
struct Texture {
  std::shared_ptr<const codegen::TextureHeader> header;  // Null for a null surface.
  ir::ImageDimension dimension = ir::ImageDimension::two;
  bool is_array = false;

  // The surface, and not the message, says what the coordinates are.
  ir::ImageOperation operation(ir::ImageAction action) const;
};

// It keeps what it has decoded, so it must not outlive the command that it serves. Its members throw Error.
class StateHeap final : public Surfaces {
 public:
  // Fills in the root's tables. With no host, there are no textures.
  StateHeap(const Parameters& parameters, const codegen::DispatchState& state, const codegen::EmulationHost* host,
            Root& root);

  const SurfaceState& surface(uint8_t binding, uint32_t extended_descriptor) const;
  Allocation buffer(uint8_t binding, uint32_t extended_descriptor) const override;
  // Empty, if the handle is not that of a buffer in a bound table.
  Allocation buffer_or_nothing(uint32_t handle) const;
  const Texture& texture(const SurfaceState& words);
  // `pointer` is dword 3 of the message's header, or 0.
  const void* sampler(uint32_t pointer, uint8_t index);

 private:
  template <typename State>
  const State* find(uint32_t handle) const;
  uint32_t handle_at(uint32_t place) const;
  const codegen::EmulationHost& host() const;

  const Parameters& parameters_;
  const codegen::DispatchState& state_;
  const codegen::EmulationHost* host_;
  const Root& root_;
  SurfaceState root_surface_;
  codegen::DecodedDescriptors<SurfaceState, Texture> textures_;
  codegen::DecodedDescriptors<SamplerState, std::shared_ptr<const void>> samplers_;
};

}  // namespace scoria::intel
