#include "backend_intel/device/image_layout.h"

#include <algorithm>

#include "support/bits.h"

namespace scoria::intel {
namespace {

// In texels or blocks.
struct Rectangle {
  uint32_t x = 0;
  uint32_t y = 0;
  uint32_t width = 0;
  uint32_t height = 0;
};

template <typename Visit>
void for_each_level(const codegen::ImageShape& shape, Visit visit) {
  Rectangle place;
  for (uint32_t level = 0; level < shape.levels; ++level) {
    const auto padded = [&](uint32_t texels) {
      return align_up(divide_up(codegen::level_size(texels, level), shape.block_side), level_alignment);
    };
    level == 2 ? place.x += place.width : place.y += place.height;
    place.width = padded(shape.extent.width);
    place.height = padded(shape.extent.height);
    visit(level, place);
  }
}

}  // namespace

Pitches pitches_of(const codegen::ImageShape& shape) {
  Pitches pitches;
  for_each_level(shape, [&](uint32_t, const Rectangle& place) {
    pitches.row_bytes = std::max(pitches.row_bytes, (place.x + place.width) * shape.block_bytes);
    pitches.slice_rows = std::max(pitches.slice_rows, place.y + place.height);
  });
  return {align_up(pitches.row_bytes, image_alignment), pitches.slice_rows};
}

codegen::PlaneLayout lay_out_image(const codegen::ImageShape& shape, Pitches pitches) {
  const uint64_t row_pitch = pitches.row_bytes;
  const uint64_t slice_pitch = row_pitch * pitches.slice_rows;
  codegen::PlaneLayout plane = {.size = slice_pitch * shape.samples * shape.layers * shape.extent.depth};
  for_each_level(shape, [&](uint32_t level, const Rectangle& place) {
    const uint64_t left = uint64_t{place.x} * shape.block_bytes;
    plane.levels[level] = {.offset = place.y * row_pitch + left,
                           .row_pitch = row_pitch,
                           .sample_pitch = shape.samples > 1 ? slice_pitch : place.height * row_pitch - left,
                           .layer_pitch = slice_pitch * shape.samples};
  });
  return plane;
}

}  // namespace scoria::intel
