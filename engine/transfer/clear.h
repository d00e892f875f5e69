// Fills surfaces with one value.
#pragma once

#include "engine/routines.h"
#include "fixed_function/surface.h"

namespace scoria::engine {

// `format` has one aspect, which says what part of `value` counts.
fixed_function::TexelBytes pack_clear_value(Routines& routines, VkFormat format, const VkClearValue& value);

// Every layer and sample, on this thread.
void fill_surface(const fixed_function::Surface& surface, const fixed_function::TexelBytes& texel);

}  // namespace scoria::engine
