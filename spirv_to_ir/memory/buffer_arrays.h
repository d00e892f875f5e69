// Indexing arrays of descriptors, also through parameters and variable pointers that point to whole arrays.
//
// The IR has no such pointer, so as a value it is a number that stands for a binding. Indexing it selects among all
// the bindings that were given one, which are known only when every function is translated.
#pragma once

#include "spirv_to_ir/memory/pointer.h"

namespace scoria::spirv {

// A pointer to one buffer, or if `is_descriptor` to one image or sampler.
ir::Value emit_binding(ir::Builder& b, bool is_descriptor, ir::Value index, uint32_t set, uint32_t binding);

// These take a pointer whose root is `buffer_array`.
Pointer select_buffer(Context& context, const Pointer& array, ir::Value index);
ir::Value buffer_array_value(Context& context, const Pointer& array);

// Replaces the placeholders that select_buffer left.
void resolve_buffer_selections(Context& context);

}  // namespace scoria::spirv
