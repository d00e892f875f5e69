// Sampling through a YCbCr conversion.
#pragma once

#include <span>

#include "ir/ir.h"
#include "ir/layout.h"

namespace scoria::ir {

// Turns each sample through a binding that has conversions into a sample of each plane, and arithmetic. It runs before
// lower_pointers. Vulkan requires a constant index into such a binding; any other takes the first element's conversion.
bool lower_ycbcr(Shader& shader, Impl& impl, std::span<const BindingLayout> bindings);

}  // namespace scoria::ir
