// What the decoders of compressed blocks share.
#pragma once

#include <cmath>

#include "fixed_function/formats/conversion.h"

namespace scoria::fixed_function {

// numerator / denominator, by a product that is exactly 1 when they are equal.
inline Float fraction(Int numerator, float denominator) {
  const float nearest = 1 / denominator;
  return to_float(numerator) * (nearest * denominator < 1 ? std::nextafter(nearest, 1.0F) : nearest);
}

// As `decompress`, for an ETC2 or EAC format.
Texel decompress_etc(Generator& g, const Format& format, const TexelWords& block, Int number);

}  // namespace scoria::fixed_function
