// The scenes' vectors, matrices and meshes.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <vector>

namespace scoria::bench {

struct Vec3 {
  float x = 0, y = 0, z = 0;
};

constexpr Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
constexpr Vec3 operator*(float scale, Vec3 v) { return {scale * v.x, scale * v.y, scale * v.z}; }
constexpr Vec3 operator-(Vec3 a, Vec3 b) { return a + -1 * b; }
constexpr Vec3 cross(Vec3 a, Vec3 b) { return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }
Vec3 normalize(Vec3 v);

using Vec4 = std::array<float, 4>;

// Four columns, as in GLSL.
struct Mat4 {
  std::array<Vec4, 4> columns = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};
};

Mat4 operator*(const Mat4& a, const Mat4& b);
Mat4 placement(Vec3 position, float scale = 1);
Mat4 rotation(int axis, float radians);  // About x, y or z, for 0, 1 or 2.
// For an eye at the origin that looks along -z, with y up.
Mat4 perspective(float vertical_radians, float aspect, float near, float far);

struct Vertex {
  Vec3 position;
  Vec3 normal;
  std::array<float, 2> uv = {};
  uint32_t color = ~0U;  // R8G8B8A8_UNORM.
};

struct IndexRange {
  uint32_t first = 0;
  uint32_t count = 0;
};

struct Mesh {
  std::vector<Vertex> vertices;
  std::vector<uint16_t> indices;

  // Adds a surface over u and v in [0, 1], which faces along the cross product of its u and v tangents.
  // Its texture coordinates are (u, v) times `repeats`.
  IndexRange add_surface(uint32_t columns, uint32_t rows, const std::function<Vec3(float u, float v)>& point,
                         std::array<float, 2> repeats = {1, 1});
  IndexRange add_rectangle(Vec3 corner, Vec3 u_side, Vec3 v_side, std::array<float, 2> repeats = {1, 1});
  IndexRange add_cube();  // From -1 to 1.
  IndexRange everything() const { return {0, static_cast<uint32_t>(indices.size())}; }
};

}  // namespace scoria::bench
