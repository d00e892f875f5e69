#include "backend_amd/device/image_layout.h"

#include "support/bits.h"

namespace scoria::amd {

// The rasterizer writes back a row past an odd last one, which in a linear image would be another thread's.
Tiling tiling_of(const codegen::ImageShape& shape) {
  const bool has_layers = shape.layers * shape.extent.depth > 1;
  const bool rows_would_collide = shape.is_attachment && (shape.levels > 1 || (has_layers && shape.extent.height % 2));
  const bool is_tiled = shape.is_depth_or_stencil || shape.samples > 1 || shape.has_block_views || rows_would_collide;
  return is_tiled ? Tiling::modelled : Tiling::linear;
}

codegen::PlaneLayout lay_out_image(const codegen::ImageShape& shape, Tiling tiling) {
  const bool is_linear = tiling == Tiling::linear;
  const auto blocks = [&](uint32_t texels, uint32_t level) -> uint64_t {
    return is_linear ? divide_up(divide_up(texels, shape.block_side), 1U << level)
                     : divide_up(level_size(texels, level), shape.block_side);
  };
  codegen::PlaneLayout plane;
  uint64_t layer_pitch = 0;
  for (uint32_t i = 0; i < shape.levels; ++i) {
    const uint32_t number = is_linear ? shape.levels - 1 - i : i;
    const uint64_t rows = blocks(shape.extent.height, number);
    codegen::LevelLayout& level = plane.levels[number];
    level.offset = layer_pitch;
    level.row_pitch = align_up(blocks(shape.extent.width, number) * shape.block_bytes, image_alignment);
    level.sample_pitch = level.row_pitch * (is_linear ? rows : align_up(rows, 2));
    layer_pitch += level.sample_pitch * shape.samples;
  }
  for (codegen::LevelLayout& level : plane.levels) level.layer_pitch = layer_pitch;
  plane.size = layer_pitch * shape.layers * shape.extent.depth;
  if (is_linear && shape.is_attachment && shape.extent.height % 2 != 0) plane.size += plane.levels[0].row_pitch;
  return plane;
}

}  // namespace scoria::amd
