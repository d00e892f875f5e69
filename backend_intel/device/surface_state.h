// The bytes of Gen12's RENDER_SURFACE_STATE, written and read back.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "codegen/address_space.h"
#include "codegen/emulation.h"
#include "ir/image.h"

namespace scoria::intel {

// All zeros, as in a descriptor that was never written, is read as a null surface.
using SurfaceState = std::array<uint32_t, 16>;

SurfaceState encode_null_surface();
SurfaceState encode_raw_buffer(codegen::MemoryRange buffer);
// Throws Error if the hardware lacks the format.
SurfaceState encode_view(const codegen::ViewDescription& view);

struct DecodedSurface {
  codegen::DecodedView view;
  ir::ImageDimension dimension = ir::ImageDimension::two;
  bool is_array = false;
};

// Empty for a null surface, and nothing for one with texels.
std::optional<codegen::AddressRange> decode_raw_buffer(const SurfaceState& words);
// Nothing for a null surface. Throws Error for a raw buffer, and for what the device does not model.
std::optional<DecodedSurface> decode_surface(const SurfaceState& words);

}  // namespace scoria::intel
