// Runs ANV's vertex shaders through the Intel device's fetch unit, payload and URB.
#include <doctest/doctest.h>

#include "tests/anv/anv.h"
#include "tests/anv/reference.h"

namespace scoria::anv_test {
namespace {

// Two full threads and a half.
constexpr uint32_t vertex_count = 20;

// Its outputs' locations are dense from 0.
intel::Parameters check_vertex_shader(std::string_view source) {
  const Shader shader(source);
  Resources resources;
  std::vector<Vectors> inputs(vertex_count);
  std::vector<uint32_t> vertex_indices;
  std::vector<uint32_t> instance_indices;
  codegen::VertexBatch batch{
      .base_vertex = 3, .base_instance = 5, .draw_index = 7, .extras = 1, .distances = 2, .varyings = 3};
  for (Vectors& vertex : inputs) {
    for (const Variable& input : shader.inputs) {
      for (uint32_t& word : vertex[input.location]) word = resources.random_word(input.is_float());
    }
    vertex[vector::vertex_indices] = {vertex_indices.emplace_back(batch.base_vertex + resources.random_word(false)),
                                      instance_indices.emplace_back(batch.base_instance + resources.random_word(false)),
                                      batch.base_vertex, batch.base_instance};
    vertex[vector::draw_index] = {batch.draw_index};
  }
  const Reference reference = interpret(shader, resources, inputs);

  Kernel kernel = compile_vertex_shader(shader);
  if (shader.mentions("gl_PointSize")) kernel.parameters.outputs |= intel::vertex_output::point_size;
  if (shader.mentions("gl_Layer")) kernel.parameters.outputs |= intel::vertex_output::layer;
  if (shader.mentions("gl_ViewportIndex")) kernel.parameters.outputs |= intel::vertex_output::viewport;
  batch.fetch = [&](uint32_t location, uint32_t first, codegen::AttributeRows& rows) {
    for (uint32_t lane = 0; lane < codegen::fetched_vertices && first + lane < vertex_count; ++lane) {
      for (size_t i = 0; i < 4; ++i) rows[i][lane] = inputs[first + lane][location][i];
    }
  };
  batch.vertex_indices = vertex_indices;
  batch.instance_indices = instance_indices;
  batch.stride = batch.varyings + shader.outputs.size();
  std::vector<codegen::Vector> shaded(vertex_count * batch.stride);
  batch.vertices = shaded.data();
  const auto loaded = load_on_device(kernel, resources);
  loaded->shade_vertices(resources.state(), batch, Scratch(*loaded).data());

  for (uint32_t v = 0; v < vertex_count; ++v) {
    const auto check = [&](std::string_view name, uint32_t place, uint32_t expected, uint32_t count, bool is_float) {
      for (uint32_t i = 0; i < count; ++i)
        check_word(name, v, is_float, shaded[v * batch.stride + place][i], reference.outputs[v][expected][i]);
    };
    check("the position", batch.position, vector::position, 4, true);
    check("the point size, layer or viewport", batch.extras, vector::extras, 3, false);
    if (shader.mentions("gl_ClipDistance")) check("a clip distance", batch.distances, vector::distances, 4, true);
    for (const Variable& output : shader.outputs)
      check(output.name, batch.varyings + output.location, output.location, output.components(), output.is_float());
  }
  CHECK(resources.storage == reference.storage);
  return kernel.parameters;
}

}  // namespace

TEST_CASE("vertex: attributes of each size and type, with gaps between their locations") {
  check_vertex_shader(R"(
    layout(location = 0) in vec3 position;
    layout(location = 2) in float scale;
    layout(location = 3) in ivec2 cell;
    layout(location = 7) in uvec4 bits;
    layout(location = 0) out vec4 mixed;
    layout(location = 1) flat out ivec4 numbers;
    void main() {
      gl_Position = vec4(position * scale, cell.y);
      mixed = vec4(position.zx, cell.x - 50, bits.w) * scale;
      numbers = ivec4(bits) * cell.xyyx - 1000;
    })");
}

TEST_CASE("vertex: matrices in push constants and in a pushed uniform buffer") {
  check_vertex_shader(R"(
    layout(location = 0) in vec4 position;
    layout(location = 1) in vec3 normal;
    layout(location = 0) out vec4 lit;
    void main() {
      gl_Position = uniforms.matrix * (push.matrix * position);
      lit = vec4(normalize(mat3(push.matrix) * normal), push.v[2].y) + uniforms.v[40];
    })");
}

TEST_CASE("vertex: indices and draw parameters") {
  check_vertex_shader(R"(
    layout(location = 1) in vec4 position;
    layout(location = 0) flat out ivec4 ids;
    void main() {
      gl_Position = position + gl_DrawID;
      ids = ivec4(gl_VertexIndex, gl_InstanceIndex, gl_BaseVertex, gl_BaseInstance);
    })");
}

TEST_CASE("vertex: no attribute and no varying") {
  check_vertex_shader("void main() { gl_Position = vec4(gl_VertexIndex << 1 & 2, gl_VertexIndex & 2, 0, 1) * 2 - 1; }");
}

TEST_CASE("vertex: the header's point size, layer and viewport") {
  check_vertex_shader(R"(
    layout(location = 0) in vec4 position;
    layout(location = 1) in ivec2 target;
    void main() {
      gl_Position = position.wzyx;
      gl_PointSize = abs(position.x);
      gl_Layer = target.x;
      gl_ViewportIndex = target.y & 15;
    })");
}

TEST_CASE("vertex: clip distances before the varyings") {
  check_vertex_shader(R"(
    layout(location = 0) in vec4 position;
    layout(location = 0) out vec4 away;
    void main() {
      gl_Position = position;
      gl_ClipDistance[0] = dot(position, push.v[0]);
      gl_ClipDistance[1] = dot(position, push.v[1]);
      gl_ClipDistance[2] = dot(position, push.v[2]);
      gl_ClipDistance[3] = position.y;
      away = position - uniforms.v[0];
    })");
}

TEST_CASE("vertex: more outputs than one message holds") {
  std::string source = "layout(location = 0) in vec4 p;\n";
  std::string body;
  for (int i = 0; i < 19; ++i) {
    source += fmt::format("layout(location = {0}) out vec4 v{0};\n", i);
    body += fmt::format("v{0} = p * {0}.5 + p.yzwx;\n", i);
  }
  check_vertex_shader(source + "void main() { gl_Position = p; " + body + "}");
}

TEST_CASE("vertex: spills in a loop that lanes leave on their own") {
  std::string before;
  std::string within;
  std::string after;
  for (int i = 0; i < 34; ++i) {
    before += fmt::format("uvec4 v{0} = n + {0};\n", i);
    within += fmt::format("v{} += v{}.yzwx ^ i;\n", i, (i + 1) % 34);
    after += fmt::format(" ^ v{}", i);
  }
  const intel::Parameters parameters = check_vertex_shader(fmt::format(R"(
    layout(location = 0) in uvec4 n;
    layout(location = 0) flat out uvec4 hash;
    void main() {{ {} for (uint i = 0; i < n.x % 4; ++i) {{ {} }} hash = n{}; gl_Position = vec4(1); }})",
                                                                       before, within, after));
  CHECK(parameters.scratch_bytes != 0);
}

TEST_CASE("vertex: constants that each lane indexes, and that all index alike") {
  check_vertex_shader(R"(
    layout(location = 0) in uvec2 bones;
    layout(location = 1) in vec2 weights;
    layout(location = 0) out vec4 far;
    void main() {
      gl_Position = uniforms.v[bones.x] * weights.x + uniforms.v[bones.y + 100] * weights.y;
      far = uniforms.v[uniforms.n.x] + push.v[bones.x % 3] + push.v[push.n.y % 3] + uniforms.v[250];
    })");
}

TEST_CASE("vertex: branches, and loops that lanes leave or continue on their own") {
  check_vertex_shader(R"(
    layout(location = 0) in vec4 position;
    layout(location = 1) in uint seed;
    layout(location = 0) flat out uvec4 counts;
    void main() {
      vec4 p = position;
      counts = uvec4(0);
      for (uint n = seed + 1; n != 1; n = n % 2 == 0 ? n / 2 : 3 * n + 1) {
        if (++counts.x > push.n.x + 5) break;
        if (n % 5 == 0) continue;
        for (uint i = 0; i < (n & 3); ++i) counts.yz += uvec2(i, n);
        if (n > 40) p = p.yzwx * 0.75; else counts.w += storage.words[n];
      }
      gl_Position = p;
    })");
}

TEST_CASE("vertex: explicit levels, fetches and queries of textures") {
  check_vertex_shader(R"(
    layout(location = 0) in vec4 p;
    layout(location = 1) in ivec4 i;
    layout(location = 0) out vec4 fetched;
    layout(location = 1) flat out ivec4 sizes;
    void main() {
      gl_Position = textureLod(plane, p.xy, p.z) + 2 * textureLod(volume, p.zxy, 0) + textureLod(shadow, p.xzw, p.y);
      fetched = texelFetch(plane, i.xy, i.z) + 2 * texelFetch(layers, i.yzw, 0) + texelFetch(volume, i.zwx, i.y).wzyx;
      sizes = ivec4(textureSize(layers, i.x % 3), textureSize(plane, 1).x + textureQueryLevels(cube));
    })");
}

TEST_CASE("vertex: loads, stores and atomics on a storage buffer") {
  check_vertex_shader(R"(
    layout(location = 0) in uvec2 key;
    void main() {
      gl_Position = vec4(storage.words[key.x], storage.words[key.x + 1], storage.words[3], 1);
      atomicAdd(storage.words[110 + key.y % 8], key.x);
      if (key.y > 30) storage.words[128 + key.x] = key.x * key.x;
    })");
}

TEST_CASE("vertex: the math unit, bit fields and packing") {
  check_vertex_shader(R"(
    layout(location = 0) in vec4 p;
    layout(location = 1) in uvec4 n;
    layout(location = 0) out vec4 curves;
    layout(location = 1) flat out uvec4 bits;
    void main() {
      gl_Position = vec4(sin(p.x), cos(p.y), pow(abs(p.z) + 0.5, p.w), inversesqrt(p.x * p.x + 1));
      curves = vec4(smoothstep(-1, 1, p.y), fract(p.z), sign(p.w), unpackHalf2x16(n.x << 23).y);
      uint high, low;
      umulExtended(n.x * 0x9e3779b9u, n.y * 0x85ebca6bu, high, low);
      bits = uvec4(high / (n.z + 1), bitfieldInsert(low, n.w, int(n.x % 20), 7), findMSB(n.y) + bitCount(low), packHalf2x16(p.xy));
    })");
}

}  // namespace scoria::anv_test
