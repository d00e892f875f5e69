// The passes that bring the IR closer to RDNA3's instructions. Each returns whether it changed anything.
#pragma once

#include "ir/passes/gpu/passes.h"

namespace scoria::amd {

// Expands integer division, and what ir::expand_for_gpu does.
bool lower_arithmetic(ir::Shader& shader, ir::Impl& impl);

inline constexpr uint32_t lds_granule = 1024;

// Turns push constants and sample positions into words of the Root. Leaves every access with up to four 32-bit
// components or one of another width, and where the hardware's own check of bounds is the IR's.
bool lower_accesses(ir::Shader& shader, ir::Impl& impl);

// Gives image instructions the operands that the hardware takes: a whole layer, a cube's gradients on its face, and
// the packed offsets as the first offset.
bool lower_images(ir::Shader& shader, ir::Impl& impl);

}  // namespace scoria::amd
