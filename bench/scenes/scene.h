// What the benchmark draws: pipelines, and the procedural content of one frame.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "bench/scenes/geometry.h"

namespace scoria::bench {

inline constexpr uint32_t frame_width = 1920;
inline constexpr uint32_t frame_height = 1080;

// Binding 0.
struct FrameUniforms {
  Mat4 view_projection;
  Vec4 eye = {};
  std::array<Vec4, 4> light_positions = {};
  std::array<Vec4, 4> light_colors = {};
};

// The push constants.
struct Object {
  Mat4 model;
  Vec4 color = {1, 1, 1, 1};
};

// One pipeline. With both matrices the identity, it must shade a triangle that fills clip space at depth 0.5.
struct Material {
  std::string vertex;  // Files of bench/scenes/shaders.
  std::string fragment;
  std::vector<uint32_t> attributes;  // Locations 0 to 3 are the fields of Vertex.
  bool blends = false;
  bool culls = false;
};

// A square of R8G8B8A8_UNORM, sampled trilinearly from a full mip chain.
struct Texture {
  uint32_t side;
  std::function<Vec4(float u, float v)> color;
};

struct DrawCall {
  IndexRange indices;
  Object object;
  uint32_t material = 0;
  uint32_t texture_set = 0;
};

struct Content {
  Mesh mesh;
  std::vector<Texture> textures;
  // For each descriptor set, the textures at bindings 1, 2, ... Every set has as many.
  std::vector<std::vector<size_t>> texture_sets = {{}};
  FrameUniforms uniforms;
  std::vector<DrawCall> draws;
};

struct Scene {
  std::string name;
  std::vector<Material> materials;
  bool tests_depth;
  std::function<Content()> build;
  uint32_t width = frame_width;
  uint32_t height = frame_height;
};

std::span<const Scene> scenes();

// For each of draws, triangles and pipelines, NAME_1x and NAME_10x, which has ten times as many; and `tiny_frame`.
std::span<const Scene> growth_scenes();

// Null if there is none.
const Scene* find_scene(std::string_view name);

}  // namespace scoria::bench
