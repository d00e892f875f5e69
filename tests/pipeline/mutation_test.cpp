// Damaged SPIR-V either compiles or is refused for a reason of its own: it never reaches a fault in the compiler.
#include <doctest/doctest.h>

#include <random>

#include "pipeline/compile.h"
#include "support/error.h"
#include "tests/spirv_to_ir/examples/example.h"

namespace scoria::pipeline {
namespace {

using spirv::Example;
using spirv::Spirv;

// Most changes keep instructions whole and plausible, so that many modules get past the front end.
class Mutator {
 public:
  explicit Mutator(uint32_t seed) : random_(seed) {}

  Spirv mutate(const Spirv& original) {
    const std::vector<Spirv> unchanged = split(original);
    std::vector<Spirv> parts = unchanged;
    while (parts == unchanged || below(3) == 0) mutate_once(parts);
    Spirv words;
    for (const Spirv& part : parts) words.insert(words.end(), part.begin(), part.end());
    if (below(50) == 0) words.resize(below(words.size()));
    return words;
  }

 private:
  static constexpr uint32_t header_words = 5;
  static constexpr uint32_t opcode_mask = 0xffff;
  static constexpr uint32_t source_extension = 4;

  // The header, and then each instruction but the many that only name GLSL extensions.
  static std::vector<Spirv> split(const Spirv& words) {
    std::vector<Spirv> parts = {{words.begin(), words.begin() + header_words}};
    for (auto next = words.begin() + header_words; next != words.end(); next += *next >> 16) {
      if ((*next & opcode_mask) != source_extension) parts.emplace_back(next, next + (*next >> 16));
    }
    return parts;
  }

  size_t below(size_t limit) { return random_() % limit; }

  const Spirv& find_similar(const std::vector<Spirv>& parts, const Spirv& part, uint32_t same_bits) {
    const size_t start = below(parts.size());
    for (size_t i = start;; i = (i + 1) % parts.size()) {
      if (((parts[i][0] ^ part[0]) & same_bits) == 0 && parts[i].size() == part.size()) return parts[i];
    }
  }

  void mutate_once(std::vector<Spirv>& parts) {
    constexpr uint32_t extremes[] = {0, 1, 2, 8, 16, 31, 32, 64, 255, 1024, 65536, INT32_MAX, 1U << 31, UINT32_MAX};
    const size_t place = below(parts.size());
    Spirv& part = parts[place];
    const size_t index = below(part.size());
    switch (below(10)) {
      case 0: part[index] ^= 1U << below(32); break;
      case 1: part.back() = extremes[below(std::size(extremes))]; break;
      case 2: part[index] += below(2) ? 1 : -1; break;
      case 3: part[0] = find_similar(parts, part, ~opcode_mask)[0]; break;
      case 4: part[0] += below(17) - 8; break;  // Neighbouring opcodes tend to take the same operands.
      case 5: parts.erase(parts.begin() + place); break;
      case 6: std::swap(part, parts[below(parts.size())]); break;
      case 7: part.back() = find_similar(parts, part, opcode_mask).back(); break;
      default: part[index] = find_similar(parts, part, opcode_mask)[index]; break;
    }
  }

  std::mt19937 random_;
};

Key key_for(const spirv::Options& options) {
  Key key = {.stages = {{.entry_point = std::string(options.entry_point)}},
             .bindings = spirv::example_bindings(),
             .subgroup_size = options.subgroup_size};
  for (const auto& [id, bits] : options.specialization) key.stages[0].specialization.push_back({id, bits});
  return key;
}

bool compiles(const Key& key, const Modules& modules) {
  try {
    compile(key, modules);
    return true;
  } catch (const Error& error) {
    CHECK_MESSAGE(error.kind() != ErrorKind::internal, std::string(error.what()));
    return false;
  }
}

TEST_CASE("10,000 mutations of the example shaders compile or are refused") {
  constexpr uint32_t mutations = 10'000;
  const std::vector<Example> examples = spirv::all_examples();
  uint32_t compiled = 0;
  for (uint32_t seed = 0; seed < mutations; ++seed) {
    const Example& example = examples[seed % examples.size()];
    INFO("seed ", seed, ", of \"", example.behaviour, "\"");
    compiled += compiles(key_for(example.options), {Mutator(seed).mutate(example.spirv)});
  }
  CHECK_GT(compiled, mutations / 10);
  CHECK_LT(compiled, mutations * 9 / 10);
}

// A vertex shader alone, or a fragment shader behind one that writes every location that it may read.
bool compiles_in_pipeline(const spirv::StageExample& example, const Spirv& spirv) {
  static const Spirv producer = spirv::stage_glsl(shader_source::GlslStage::vertex, R"(
    layout(location = 0) out vec4 v[10];
    void main() { for (int i = 0; i < 10; ++i) v[i] = gl_Position = vec4(gl_VertexIndex + i); })");
  const bool is_vertex = example.lowered.starts_with("shader stage=vertex");
  Key key = {.stages = {{.stage = VK_SHADER_STAGE_VERTEX_BIT}},
             .bindings = spirv::example_bindings(),
             .graphics = {.keeps_outputs = is_vertex},
             .subgroup_size = 8};
  if (is_vertex) return compiles(key, {spirv});
  key.stages.push_back({.stage = VK_SHADER_STAGE_FRAGMENT_BIT});
  key.graphics.fragment.colors = {{0, VK_FORMAT_R8G8B8A8_UNORM, 0xf}, {1, VK_FORMAT_R32G32B32A32_SFLOAT, 0xf}};
  return compiles(key, {producer, spirv});
}

TEST_CASE("4,000 mutations of vertex and fragment shaders compile or are refused") {
  constexpr uint32_t mutations = 4'000;
  const std::vector<spirv::StageExample> examples = spirv::stage_examples();
  uint32_t compiled = 0;
  for (uint32_t seed = 0; seed < mutations; ++seed) {
    const spirv::StageExample& example = examples[seed % examples.size()];
    INFO("seed ", seed, ", of \"", example.behaviour, "\"");
    if (seed < examples.size()) CHECK(compiles_in_pipeline(example, example.spirv));
    compiled += compiles_in_pipeline(example, Mutator(seed).mutate(example.spirv));
  }
  CHECK_GT(compiled, mutations / 10);
  CHECK_LT(compiled, mutations * 9 / 10);
}

TEST_CASE("3,000 mutations of tessellation and geometry shaders compile or are refused") {
  using enum shader_source::GlslStage;
  const std::array<Spirv, 3> originals = {spirv::stage_glsl(tessellation_control, R"(
    layout(vertices = 3) out;
    struct Pair { float a; ivec2 b; };
    layout(location = 0) out vec2 each[][2];
    layout(location = 2) patch out Pair pairs[2];
    void main() {
      each[gl_InvocationID][gl_PrimitiveID] = gl_in[gl_InvocationID].gl_Position.xy;
      barrier();
      gl_TessLevelOuter[gl_InvocationID] = pairs[gl_PrimitiveID].a = each[1][0].y;
    })"),
                                          spirv::stage_glsl(tessellation_evaluation, R"(
    layout(quads, cw) in;
    layout(location = 0) in vec2 each[][2];
    layout(location = 2) patch in float own;
    void main() { gl_Position = vec4(each[gl_PrimitiveID][1], own, gl_TessCoord.x + gl_TessLevelInner[0]); })"),
                                          spirv::stage_glsl(geometry, R"(
    layout(triangles, invocations = 2) in;
    layout(points, max_vertices = 4) out;
    layout(location = 0, stream = 1, xfb_buffer = 1, xfb_offset = 0) out Block { vec2 a; double b; };
    void main() {
      for (int i = 0; i < gl_PrimitiveIDIn; ++i) { a = gl_in[i].gl_Position.xy; EmitStreamVertex(1); }
      EndStreamPrimitive(1);
    })")};
  const Key key = {.stages = {{VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT},
                              {VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT},
                              {VK_SHADER_STAGE_GEOMETRY_BIT}},
                   .subgroup_size = 8};
  CHECK(compiles(key, Modules(originals.begin(), originals.end())));
  constexpr uint32_t mutations = 3'000;
  uint32_t compiled = 0;
  for (uint32_t seed = 0; seed < mutations; ++seed) {
    INFO("seed ", seed);
    std::array modules = originals;
    modules[seed % modules.size()] = Mutator(seed).mutate(modules[seed % modules.size()]);
    compiled += compiles(key, Modules(modules.begin(), modules.end()));
  }
  CHECK_GT(compiled, mutations / 10);
  CHECK_LT(compiled, mutations * 9 / 10);
}

}  // namespace
}  // namespace scoria::pipeline
