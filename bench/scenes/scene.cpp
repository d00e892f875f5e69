#include "bench/scenes/scene.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

namespace scoria::bench {
namespace {

constexpr float turn = 2 * std::numbers::pi_v<float>;
constexpr uint32_t position = 0;
constexpr uint32_t normal = 1;
constexpr uint32_t uv = 2;
constexpr uint32_t color = 3;

// The standard fixes this engine's sequence, but not that of its distributions.
class Random {
 public:
  float operator()(float low, float high) { return low + (high - low) * static_cast<float>(engine_() >> 7) * 0x1p-24F; }
  uint32_t below(uint32_t limit) { return (engine_() >> 7) % limit; }

 private:
  std::minstd_rand engine_;
};

float wave(float turns) { return 0.5F + 0.5F * std::cos(turn * turns); }

Vec4 hue(float turns) {
  const auto channel = [turns](float phase) { return 0.25F + 0.75F * wave(turns + phase); };
  return {channel(0), channel(0.33F), channel(0.67F), 1};
}

Vec4 shaded(const Vec4& tint, float light) { return {tint[0] * light, tint[1] * light, tint[2] * light, 1}; }

FrameUniforms camera(Vec3 eye, float pitch, float yaw = 0) {
  const Mat4 projection = perspective(0.9F, static_cast<float>(frame_width) / frame_height, 0.5F, 200);
  return {.view_projection = projection * rotation(0, -pitch) * rotation(1, -yaw) * placement(-1 * eye),
          .eye = {eye.x, eye.y, eye.z, 1},
          .light_positions = {{{-8, 8, 10, 1}, {9, 3, 8, 1}, {0, -9, 6, 1}, {0, 7, -8, 1}}},
          .light_colors = {{{1, 0.9F, 0.8F, 0}, {0.3F, 0.4F, 0.7F, 0}, {0.4F, 0.2F, 0.1F, 0}, {0.5F, 0.6F, 0.5F, 0}}}};
}

Mat4 tumbled(Random& random, Vec3 centre, float scale) {
  const Mat4 spin = rotation(0, random(0, turn));
  return placement(centre, scale) * rotation(1, random(0, turn)) * spin;
}

// An atlas of 4 x 4 panels, from rounded squares to discs, with soft edges and a translucent middle.
Vec4 panel_atlas(float u, float v) {
  const float cell = std::floor(4 * u) + 4 * std::floor(4 * v);
  const float x = 2 * std::fmod(4 * u, 1.0F) - 1;
  const float y = 2 * std::fmod(4 * v, 1.0F) - 1;
  const float radius = 0.15F + 0.05F * cell;
  const auto overhang = [radius](float along) { return std::max(std::abs(along) - 0.9F + radius, 0.0F); };
  const float inside = radius - std::hypot(overhang(x), overhang(y));
  Vec4 texel = shaded(hue(cell / 16), inside < 0.12F ? 1 : 0.7F - 0.2F * y);
  texel[3] = std::clamp(20 * inside, 0.0F, 1.0F) * (inside < 0.12F ? 1 : 0.75F);
  return texel;
}

Content sprites() {
  Content content{.textures = {{512, panel_atlas}}, .texture_sets = {{0}}};
  Random random;
  for (int sprite = 0; sprite < 1000; ++sprite) {
    const Vec3 corner{std::floor(random(-60, frame_width)), std::floor(random(-60, frame_height))};
    const float side = std::floor(random(24, 128));
    const float tilt = sprite % 8 == 0 ? random(-0.5F, 0.5F) : 0;
    content.mesh.add_rectangle(corner, side * Vec3{1, tilt}, side * Vec3{-tilt, 1});
    const std::array cell{random.below(4), random.below(4)};
    const uint32_t tint = 0x00ffffff | (160 + random.below(96)) << 24;
    for (Vertex& vertex : std::span(content.mesh.vertices).last(4)) {
      vertex.uv = {(vertex.uv[0] + cell[0]) / 4, (vertex.uv[1] + cell[1]) / 4};
      vertex.color = tint;
    }
  }
  Mat4& from_pixels = content.uniforms.view_projection = placement({-1, -1, 0});
  from_pixels.columns[0][0] = 2.0F / frame_width;
  from_pixels.columns[1][1] = 2.0F / frame_height;
  content.draws = {{content.mesh.everything()}};
  return content;
}

Texture tiles(uint32_t side, float tint, float count) {
  return {side, [=](float u, float v) {
            const float row = std::floor(count * v);
            const float along = count * u + row / 2;
            const float joint = std::max(wave(along), wave(count * v));
            const float tile = std::fmod(std::floor(along), count) * 0.37F + row * 0.61F;
            const float bevel = std::min(0.3F + 12 * (1 - joint), 1.0F);
            return shaded(hue(tint + 0.05F * wave(tile)), (0.7F + 0.3F * wave(3 * tile)) * bevel);
          }};
}

Vec4 stains(float u, float v) {
  return shaded({1, 1, 1, 1}, 0.6F + 0.25F * wave(3 * u + wave(2 * v)) + 0.15F * wave(17 * v + 2 * wave(5 * u)));
}

// A hall with pillars.
Content surfaces() {
  Content content{.textures = {{256, stains}, tiles(1024, 0.9F, 4), tiles(1024, 0.45F, 8), tiles(512, 0.05F, 2)},
                  .texture_sets = {{1, 0}, {2, 0}, {3, 0}},
                  .uniforms = camera({-1, 0, 0}, -0.08F, -0.2F)};
  Mesh& mesh = content.mesh;
  const auto draw = [&](IndexRange indices, uint32_t set, const Mat4& model = {}) {
    content.draws.push_back({indices, {model}, 0, set});
  };
  const IndexRange cube = mesh.add_cube();
  for (int row = 0; row < 8; ++row) {
    for (const float x : {-3.5F, 3.5F}) {
      for (const float y : {-1.0F, 1.0F, 3.0F}) draw(cube, 2, placement({x, y, -9.0F - 8 * row}));
    }
  }
  const Vec3 length{0, 0, -84};
  draw(mesh.add_rectangle({-8, -2, 4}, {16, 0, 0}, length, {4, 21}), 0);
  draw(mesh.add_rectangle({8, 4, 4}, {-16, 0, 0}, length, {2, 10}), 0);
  draw(mesh.add_rectangle({-8, -2, 4}, length, {0, 6, 0}, {14, 1}), 1);
  draw(mesh.add_rectangle({8, 4, 4}, length, {0, -6, 0}, {14, 1}), 1);
  draw(mesh.add_rectangle({-8, -2, -80}, {16, 0, 0}, {0, 6, 0}, {3, 1}), 1);
  return content;
}

Vec3 trefoil_tube(float u, float v) {
  const auto spine = [](float t) {
    const float radius = 1 + 0.45F * std::cos(3 * turn * t);
    return Vec3{radius * std::cos(2 * turn * t), radius * std::sin(2 * turn * t), 0.5F * std::sin(3 * turn * t)};
  };
  const Vec3 tangent = normalize(spine(u + 0.01F) - spine(u - 0.01F));
  const Vec3 side = normalize(cross(tangent, {0, 0, 1}));
  return spine(u) + 0.27F * (std::sin(turn * v) * side + std::cos(turn * v) * cross(tangent, side));
}

// Knots in no order of depth.
Content lit_mesh() {
  Content content{.uniforms = camera({0, 0, 11}, 0)};
  const IndexRange knot = content.mesh.add_surface(96, 12, trefoil_tube);
  Random random;
  for (int i = 0; i < 32; ++i) {
    const Vec3 centre{random(-9, 9), random(-5, 5), random(-5, 3)};
    content.draws.push_back({knot, {tumbled(random, centre, 1.7F), hue(0.13F * i)}});
  }
  return content;
}

// Hills seen from above: 16 patches, each of 362 triangles a row. With 180 rows, a triangle has about two pixels.
Content hills(uint32_t rows) {
  Content content{.uniforms = camera({0, -1, 9}, 0.11F)};
  const IndexRange patch = content.mesh.add_surface(181, rows, [](float u, float v) { return Vec3{4 * u, 2.2F * v}; });
  for (int row = 0; row < 4; ++row) {
    for (int column = 0; column < 4; ++column) {
      content.draws.push_back({patch, {placement({4.0F * column - 8, 2.2F * row - 4.2F})}});
    }
  }
  return content;
}

// Each draw has its own push constants. The descriptor set changes every 4 draws, and the pipeline every 25.
Content cubes(uint32_t count) {
  constexpr uint32_t set_count = 16;
  Content content{.texture_sets = {}, .uniforms = camera({0, 0, 14}, 0)};
  for (size_t set = 0; set < set_count; ++set) {
    content.textures.push_back(tiles(64, static_cast<float>(set) / set_count, 1));
    content.texture_sets.push_back({set});
  }
  const IndexRange cube = content.mesh.add_cube();
  Random random;
  content.draws.resize(count);
  for (uint32_t i = 0; i < content.draws.size(); ++i) {
    const Vec3 centre{random(-12, 12), random(-7, 7), random(-3, 3)};
    content.draws[i] = {cube, {tumbled(random, centre, 0.07F), hue(centre.x / 24)}, i / 25 % 4, i / 4 % set_count};
  }
  return content;
}

Content ray_marcher() {
  Content content{.uniforms = {.eye = {0, 1.6F, 5.5F, 1}}};
  content.draws = {{content.mesh.add_rectangle({-1, -1, 0}, {2, 0, 0}, {0, 2, 0})}};
  return content;
}

Material solid(const char* fragment) { return {"object.vert", fragment, {position, normal, uv}, false, true}; }
Material terrain() { return {"terrain.vert", "terrain.frag", {position}, false, true}; }

std::vector<Material> cube_materials(size_t count) {
  constexpr std::array fragments = {"plain.frag", "textured.frag", "lit.frag", "toon.frag"};
  std::vector<Material> materials(count);
  for (size_t i = 0; i < count; ++i) materials[i] = solid(fragments[i % fragments.size()]);
  return materials;
}

}  // namespace

std::span<const Scene> scenes() {
  static const std::array<Scene, 6> all{{
      {"sprites", {{"sprite.vert", "sprite.frag", {position, uv, color}, true}}, false, sprites},
      {"surfaces", {solid("surface.frag")}, true, surfaces},
      {"lit_mesh", {solid("lit.frag")}, true, lit_mesh},
      {"tiny_triangles", {terrain()}, true, [] { return hills(180); }},
      {"small_draws", cube_materials(4), true, [] { return cubes(10'000); }},
      {"ray_marcher", {{"screen.vert", "ray_marcher.frag", {position}}}, false, ray_marcher},
  }};
  return all;
}

std::span<const Scene> growth_scenes() {
  static const std::array<Scene, 7> all{{
      {"draws_1x", cube_materials(4), true, [] { return cubes(10'000); }},
      {"draws_10x", cube_materials(4), true, [] { return cubes(100'000); }},
      {"triangles_1x", {terrain()}, true, [] { return hills(35); }},
      {"triangles_10x", {terrain()}, true, [] { return hills(350); }},
      {"pipelines_1x", cube_materials(100), true, [] { return cubes(1); }},
      {"pipelines_10x", cube_materials(1000), true, [] { return cubes(1); }},
      {"tiny_frame", cube_materials(4), true, [] { return cubes(30); }, 256, 128},
  }};
  return all;
}

const Scene* find_scene(std::string_view name) {
  for (const std::span<const Scene> list : {scenes(), growth_scenes()}) {
    if (const auto found = std::ranges::find(list, name, &Scene::name); found != list.end()) return &*found;
  }
  return nullptr;
}

}  // namespace scoria::bench
