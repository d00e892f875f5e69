// Reads the texels of a footprint, and filters them.
#pragma once

#include "fixed_function/sampling/footprint.h"

namespace scoria::fixed_function::sampling {

// In these, only the channels that the texture reads mean anything.

// With borders, corners and the depth comparison applied.
Quad<Texel> read_quad(const Texture& t, const Point& point, const Footprint& footprint);
// The nearest or the bilinear filter, at a scale of its own, which finish_filtering undoes after any mixing.
Texel filter(const Texture& t, const Point& point, const Footprint& footprint);
Texel finish_filtering(const Texture& t, Texel texel);

// By the sampler's reduction. Where the second's weight is 0 it gives the first, even beside an infinity.
Texel mix(const Texture& t, const Texel& first, const Texel& second, Float weight);

}  // namespace scoria::fixed_function::sampling
