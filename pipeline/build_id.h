// Names this build of the compiler, so that another build's code is never run.
#pragma once

#include "support/hash.h"

namespace scoria::pipeline {

// A hash of the compiler's sources, which cmake/build_id.cmake computes.
Hash128 build_id();

}  // namespace scoria::pipeline
