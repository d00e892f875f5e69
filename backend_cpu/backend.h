// The CPU back end: an AVX2 JIT.
#pragma once

#include "codegen/backend.h"

namespace scoria::cpu {

const codegen::Backend& backend();

}  // namespace scoria::cpu
