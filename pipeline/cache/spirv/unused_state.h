// Takes out of a key what cannot change its modules' code, so that more requests share one entry.
#pragma once

#include "pipeline/key.h"

namespace scoria::pipeline::cache {

// Drops the bindings, vertex attributes and specialisation constants that the modules do not declare, and the constants
// that are given their default. A true Boolean becomes 1. It reads only the modules' declarations, and leaves the key
// alone if it cannot follow them.
void drop_unused_state(Key& key, const Modules& modules);

}  // namespace scoria::pipeline::cache
