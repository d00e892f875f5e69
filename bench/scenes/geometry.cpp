#include "bench/scenes/geometry.h"

#include <cmath>

#include "support/error.h"

namespace scoria::bench {

Vec3 normalize(Vec3 v) { return 1 / std::hypot(v.x, v.y, v.z) * v; }

Mat4 operator*(const Mat4& a, const Mat4& b) {
  Mat4 product{{}};
  for (int column = 0; column < 4; ++column) {
    for (int row = 0; row < 4; ++row) {
      for (int k = 0; k < 4; ++k) product.columns[column][row] += a.columns[k][row] * b.columns[column][k];
    }
  }
  return product;
}

Mat4 placement(Vec3 position, float scale) {
  return {{{{scale, 0, 0, 0}, {0, scale, 0, 0}, {0, 0, scale, 0}, {position.x, position.y, position.z, 1}}}};
}

Mat4 rotation(int axis, float radians) {
  const int a = (axis + 1) % 3;
  const int b = (axis + 2) % 3;
  Mat4 matrix;
  matrix.columns[a][a] = matrix.columns[b][b] = std::cos(radians);
  matrix.columns[a][b] = std::sin(radians);
  matrix.columns[b][a] = -std::sin(radians);
  return matrix;
}

Mat4 perspective(float vertical_radians, float aspect, float near, float far) {
  const float focal = 1 / std::tan(vertical_radians / 2);
  const float depth = far / (near - far);
  return {{{{focal / aspect, 0, 0, 0}, {0, -focal, 0, 0}, {0, 0, depth, -1}, {0, 0, near * depth, 0}}}};
}

IndexRange Mesh::add_surface(uint32_t columns, uint32_t rows, const std::function<Vec3(float, float)>& point,
                             std::array<float, 2> repeats) {
  constexpr float step = 1.0F / 1024;
  const IndexRange range{everything().count, 6 * columns * rows};
  for (uint32_t row = 0; row <= rows; ++row) {
    for (uint32_t column = 0; column <= columns; ++column) {
      const float u = static_cast<float>(column) / columns;
      const float v = static_cast<float>(row) / rows;
      const Vec3 here = point(u, v);
      const Vec3 normal = normalize(cross(point(u + step, v) - here, point(u, v + step) - here));
      const size_t index = vertices.size();
      vertices.push_back({here, normal, {u * repeats[0], v * repeats[1]}});
      if (row == rows || column == columns) continue;
      const size_t above = index + columns + 1;
      for (const size_t corner : {index, index + 1, above, above, index + 1, above + 1}) indices.push_back(corner);
    }
  }
  if (vertices.size() > UINT16_MAX) fail(ErrorKind::internal, "a mesh has too many vertices for 16-bit indices");
  return range;
}

IndexRange Mesh::add_rectangle(Vec3 corner, Vec3 u_side, Vec3 v_side, std::array<float, 2> repeats) {
  return add_surface(
      1, 1, [&](float u, float v) { return corner + u * u_side + v * v_side; }, repeats);
}

IndexRange Mesh::add_cube() {
  const IndexRange range{everything().count, 36};
  constexpr std::array<Vec3, 3> sides{{{2, 0, 0}, {0, 2, 0}, {0, 0, 2}}};
  for (size_t axis = 0; axis < 3; ++axis) {
    add_rectangle({-1, -1, -1}, sides[(axis + 1) % 3], sides[axis]);
    add_rectangle({1, 1, 1}, -1 * sides[axis], -1 * sides[(axis + 1) % 3]);
  }
  return range;
}

}  // namespace scoria::bench
