// Inputs and outputs. An IR variable is rows of one scalar type, so a SPIR-V variable that holds structures is split:
// each of its leaves becomes a variable, with its own location or built-in and its own interpolation. Where it is an
// array over the vertices of a primitive, so is each of those variables.
#pragma once

#include "spirv_to_ir/memory/pointer.h"

namespace scoria::spirv {

// Roots the pointer in new variables for the input or output `id`.
void allocate_interface(Context& context, Id id, Pointer& pointer);

// Whether an input, or any member of it, makes a fragment shader run once for each sample.
bool is_per_sample(Context& context, const Decorations& decorations, const Type& type);

}  // namespace scoria::spirv
