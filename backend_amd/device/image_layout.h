// Where an image's texels are. A layer, or a depth slice, holds all its levels, and rows are multiples of 256 bytes.
//
// A linear image follows the hardware: the smallest level comes first, and each level has room for half the one
// before, rounded up. The others stand in for images that the hardware would tile, and their layout is ours: the
// largest level comes first, each has an even number of rows, and each sample is a picture of its own.
#pragma once

#include "codegen/descriptions.h"

namespace scoria::amd {

using codegen::level_size;

inline constexpr uint32_t image_alignment = 256;

enum class Tiling : uint8_t { linear, modelled };

Tiling tiling_of(const codegen::ImageShape& shape);
codegen::PlaneLayout lay_out_image(const codegen::ImageShape& shape, Tiling tiling);

}  // namespace scoria::amd
