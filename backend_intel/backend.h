// The `intel` device: Xe-LP (Gen12) machine code, run on an emulator.
#pragma once

#include "codegen/backend.h"

namespace scoria::intel {

const codegen::Backend& backend();

}  // namespace scoria::intel
