// Indexing arrays of buffer descriptors, also through variable pointers to whole arrays.
//
// The IR has no such pointer, so as a value it is a number that stands for a binding. Indexing it selects among all
// the bindings that were given one, which are known only when every function is translated.
#pragma once

#include "spirv_to_ir/memory/pointer.h"

namespace scoria::spirv {

// These take a pointer whose root is `buffer_array`.
Pointer select_buffer(Context& context, const Pointer& array, ir::Value index);
ir::Value buffer_array_value(Context& context, const Pointer& array);

// Replaces the placeholders that select_buffer left.
void resolve_buffer_selections(Context& context);

}  // namespace scoria::spirv
