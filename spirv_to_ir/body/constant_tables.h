// Finds the local arrays that only ever hold one constant.
//
// To index a constant array, glslang copies all of it to a new variable, at each use and in each iteration. All such
// variables for one constant can be one, filled once. The optimiser also hoists such copies, but only after every
// one has been built, and it keeps a table for each.
#pragma once

#include <unordered_map>

#include "spirv_to_ir/context.h"

namespace scoria::spirv {

// From variables to their constants, for the function whose first label is at `offset`.
std::unordered_map<Id, Id> find_constant_tables(Context& context, uint32_t offset);

}  // namespace scoria::spirv
