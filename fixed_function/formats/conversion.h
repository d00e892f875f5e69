// Generates the conversions between a format's bits and the values that shaders see.
#pragma once

#include <array>

#include "fixed_function/formats/format.h"
#include "fixed_function/generator.h"

namespace scoria::fixed_function {

// Red, green, blue and alpha, of 32 bits each: integers if the format has them, and otherwise the bits of floats.
using Texel = std::array<Int, 4>;

// A texel's bytes as 32-bit words. Only as many as it fills are set, and the last is zero-extended.
using TexelWords = std::array<Int, 4>;

// These two take an uncompressed format. Absent channels unpack as (0, 0, 0, 1).
Texel unpack(Generator& g, const Format& format, const TexelWords& words);
// Clamps to what the format holds, and rounds to nearest. In a normalised format a NaN becomes 0.
TexelWords pack(Generator& g, const Format& format, const Texel& texel);

// The sRGB curve, for values in [0, 1]. Both are exact at the ends.
Float srgb_to_linear(Float encoded);
Float linear_to_srgb(Float linear);

// The texel of a compressed block whose number in it is 4 * y + x.
Texel decompress(Generator& g, const Format& format, const TexelWords& block, Int number);

TexelWords load_words(Generator& g, const Range& range, Int offset, uint32_t bytes, ir::Access access);
void store_words(Generator& g, const Range& range, Int offset, uint32_t bytes, const TexelWords& words);

}  // namespace scoria::fixed_function
