// Loads and stores of whole objects, as one IR instruction for each packed vector in them.
#pragma once

#include <functional>

#include "spirv_to_ir/memory/pointer.h"

namespace scoria::spirv {

Scalars load(Context& context, const Pointer& pointer);
// The scalars must be a value of the pointee's type.
void store(Context& context, const Pointer& pointer, Scalars scalars);
void check_writable(const Pointer& pointer);
// Calls `read` for each of the pointer's choices, or once if it has none, and selects among the results.
Scalars read_chosen(Context& context, const Pointer& pointer, const std::function<Scalars(const Pointer&)>& read);

// Stores zeros to every `step`th 32-bit word of the pointee, starting with word `first`.
void zero_words(Context& context, const Pointer& pointer, ir::Value first, uint32_t step);

}  // namespace scoria::spirv
