// A hash of a module that is the same with and without debug information. It explains misses, and never decides a hit.
#pragma once

#include <cstdint>
#include <span>

#include "support/hash.h"

namespace scoria::pipeline::cache {

Hash128 stripped_hash(std::span<const uint32_t> spirv);

}  // namespace scoria::pipeline::cache
