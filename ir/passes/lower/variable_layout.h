// Gives each shared and private variable its place in its space.
#pragma once

#include <cstdint>
#include <vector>

#include "ir/ir.h"

namespace scoria::ir {

// The byte offset of each variable, by index. Sets info.shared_size and info.private_size, or throws Error if one
// would pass ir/limits.h.
std::vector<uint32_t> lay_out_variables(Shader& shader);

}  // namespace scoria::ir
