// Damaged SPIR-V either compiles or is refused for a reason of its own: it never reaches a fault in the compiler.
#include <doctest/doctest.h>

#include "pipeline/compile.h"
#include "support/error.h"
#include "tests/spirv_to_ir/examples/example.h"
#include "tests/spirv_to_ir/examples/mutator.h"

namespace scoria::pipeline {
namespace {

using spirv::Example;
using spirv::Mutator;
using spirv::Spirv;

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
  const std::vector<Spirv> originals = spirv::primitive_stage_examples();
  const Key key = {.stages = {{VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT},
                              {VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT},
                              {VK_SHADER_STAGE_GEOMETRY_BIT}},
                   .subgroup_size = 8};
  CHECK(compiles(key, Modules(originals.begin(), originals.end())));
  constexpr uint32_t mutations = 3'000;
  uint32_t compiled = 0;
  for (uint32_t seed = 0; seed < mutations; ++seed) {
    INFO("seed ", seed);
    std::vector modules = originals;
    modules[seed % modules.size()] = Mutator(seed).mutate(modules[seed % modules.size()]);
    compiled += compiles(key, Modules(modules.begin(), modules.end()));
  }
  CHECK_GT(compiled, mutations / 10);
  CHECK_LT(compiled, mutations * 9 / 10);
}

}  // namespace
}  // namespace scoria::pipeline
