// Where an image's texels are: the hardware's 2D layout, untiled.
//
// All levels share one row pitch. Level 1 is under level 0, level 2 is to its right, and the rest are under that. Each
// is padded to 4x4 texels or blocks. Samples, and then layers or depth slices, repeat the whole every `slice_rows`.
#pragma once

#include "codegen/descriptions.h"

namespace scoria::intel {

inline constexpr uint32_t image_alignment = 64;
inline constexpr uint32_t level_alignment = 4;

struct Pitches {
  uint32_t row_bytes = 0;
  uint32_t slice_rows = 0;  // The hardware's QPitch.
};

// The least that hold the shape's levels.
Pitches pitches_of(const codegen::ImageShape& shape);
codegen::PlaneLayout lay_out_image(const codegen::ImageShape& shape, Pitches pitches);

}  // namespace scoria::intel
