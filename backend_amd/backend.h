// The `amd` device: RDNA3 (gfx1100) machine code, run on an emulator.
#pragma once

#include "codegen/backend.h"

namespace scoria::amd {

const codegen::Backend& backend();

}  // namespace scoria::amd
