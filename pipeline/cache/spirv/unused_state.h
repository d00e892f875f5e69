// Takes out of a key what cannot change its module's code, so that more requests share one entry.
#pragma once

#include "pipeline/key.h"

namespace scoria::pipeline::cache {

// Drops the bindings and specialisation constants that the module does not declare, and the constants that are given
// their default. A true Boolean becomes 1. It reads only the module's declarations, and leaves the key alone if it
// cannot follow them.
void drop_unused_state(Key& key, std::span<const uint32_t> spirv);

}  // namespace scoria::pipeline::cache
