// Makes the planes and varyings of a fixed_function::Primitive.
#pragma once

#include "engine/raster/bins.h"
#include "engine/raster/coverage.h"

SCORIA_BEGIN_AVX2
namespace scoria::engine {

// At a corner: 1/w, its two weights over w, and its depth.
inline Double4 plane_values(const Corner& corner) {
  const double inverse_w = corner.position.inverse_w;
  return Double4{inverse_w, corner.weights[0] * inverse_w, corner.weights[1] * inverse_w, corner.position.depth};
}

// The origin is the pixel of the tile that is nearest the first corner, so that floats are enough from there. It does
// not depend on the scissor, which may not change a fragment's values.
[[gnu::always_inline]] inline Shape set_up_planes(const Corner& a, const Corner& b, const Corner& c, float depth_offset,
                                                  const Box& tile, fixed_function::Primitive& primitive) {
  const auto [x, y, depth, inverse_w] = a.position;
  const int64_t area = double_area(a.position, b.position, c.position);
  const double per_area = 1 / static_cast<double>(area);
  const Double4 at_a = plane_values(a);
  const Double4 to_b = plane_values(b) - at_a;
  const Double4 to_c = plane_values(c) - at_a;
  const auto real = [](int32_t distance) { return static_cast<double>(distance); };
  const Double4 per_x = (to_b * real(c.position.y - y) - to_c * real(b.position.y - y)) * per_area;
  const Double4 per_y = (to_c * real(b.position.x - x) - to_b * real(c.position.x - x)) * per_area;

  const int32_t origin_x = std::clamp(x >> subpixel_bits, tile.left, tile.right);
  const int32_t origin_y = std::clamp(y >> subpixel_bits, tile.top, tile.bottom);
  const Double4 to_origin = per_x * real(origin_x * subpixels - x) + per_y * real(origin_y * subpixels - y);
  store(&primitive.at_origin, to_float(at_a + Double4{0, 0, 0, depth_offset} + to_origin));
  store(&primitive.per_x, to_float(per_x) * float{subpixels});
  store(&primitive.per_y, to_float(per_y) * float{subpixels});
  primitive.origin_x = origin_x;
  primitive.origin_y = origin_y;
  return {Int4{x, b.position.x, c.position.x, x}, Int4{y, b.position.y, c.position.y, y}, true, area > 0};
}

// All that coverage needs. `pixels` is the part of its bounds that is in the tile.
[[gnu::always_inline]] inline void set_up(const BinnedPrimitive& binned, const Bin& bin, const Box& tile,
                                          const Box& pixels, fixed_function::Primitive& primitive, Edges& edges) {
  const DrawSetup& setup = bin.draws[binned.source];
  if (binned.outline == BinnedPrimitive::no_outline) {
    const auto& a = reinterpret_cast<const WindowPosition&>(*binned.vertices[0]);
    const auto& b = reinterpret_cast<const WindowPosition&>(*binned.vertices[1]);
    const auto& c = reinterpret_cast<const WindowPosition&>(*binned.vertices[2]);
    const float offset = setup.has_depth_bias ? setup.depth_offset(a, b, c) : 0;
    const Shape shape = set_up_planes({a, {0, 0}}, {b, {1, 0}}, {c, {0, 1}}, offset, tile, primitive);
    primitive.front_facing = setup.is_front(shape.is_clockwise ? 1 : -1);
    return edges.set_up(shape, pixels, setup.state().samples);
  }
  const Outline& outline = bin.outlines[binned.outline];
  const auto& corners = outline.corners;
  Shape shape = set_up_planes(corners[0], corners[1], corners[2], outline.depth_offset, tile, primitive);
  primitive.front_facing = outline.is_front;
  if (outline.corner_count == 4) {
    shape.x[3] = corners[3].position.x;
    shape.y[3] = corners[3].position.y;
    shape.is_triangle = false;
  }
  edges.set_up(shape, pixels, setup.state().samples);
}

// The rest, which only shading needs. Returns the end of its rows.
inline fixed_function::Row* set_up_varyings(const BinnedPrimitive& binned,
                                            const fixed_function::StageInterface& interface,
                                            fixed_function::Primitive& primitive) {
  const auto [a, b, c] = binned.vertices;
  primitive.w_1 = b[interface.position_row][3];
  primitive.w_2 = c[interface.position_row][3];
  primitive.id = binned.id;
  auto* rows = reinterpret_cast<fixed_function::Row*>(&primitive + 1);
  for (uint32_t row = interface.varying_row, end = interface.vertex_rows; row < end; ++row, rows += 3) {
    const auto first = load<Float4>(a + row);
    store(rows, first);
    store(rows + 1, load<Float4>(b + row) - first);
    store(rows + 2, load<Float4>(c + row) - first);
  }
  return rows;
}

}  // namespace scoria::engine
SCORIA_END_AVX2
