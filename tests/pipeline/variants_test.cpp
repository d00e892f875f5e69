// A second pipeline of the same shaders starts from their shared form, and gets the code that it would have got anyway.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <map>
#include <thread>
#include <utility>

#include "ir/passes/pass_runner.h"
#include "pipeline/compile.h"
#include "pipeline/registry.h"
#include "pipeline/shader_store.h"
#include "shader_source/shader_source.h"

namespace scoria::pipeline {
namespace {

using shader_source::GlslStage;

struct PassCounter final : ir::PassRunner {
  void after(std::string_view name, const ir::Shader& /*shader*/, bool changed) override {
    ++runs[std::string(name)];
    changes[std::string(name)] += changed;
  }

  std::map<std::string, int> runs;
  std::map<std::string, int> changes;
};

class Pair {
 public:
  explicit Pair(std::string_view fragment_code = "color = shade; if (shade.x > limit) color *= scale;")
      : vertex_(shader_source::compile_glsl(R"(#version 450
          layout(location = 0) in vec4 position;
          layout(location = 0) out vec4 shade;
          void main() {
            gl_Position = position;
            gl_PointSize = 2;
            for (shade = position; shade.x < 1;) shade += position * position;
          })",
                                            {.stage = GlslStage::vertex})),
        fragment_(shader_source::compile_glsl(fmt::format(R"(#version 450
          layout(constant_id = 0) const float limit = 0.5;
          layout(binding = 0) uniform Block {{ float scale; }};
          layout(binding = 1) buffer Counter {{ uint count; }};
          layout(location = 0) in vec4 shade;
          layout(location = 0) out vec4 color;
          void main() {{ {} }})",
                                                          fragment_code),
                                              {.stage = GlslStage::fragment})) {}

  Code compile(ShaderStore* store, ir::PassRunner& runner) const {
    const Modules modules = {vertex_, fragment_};
    return pipeline::compile(make_key(state, modules, find_backend("cpu").info()), modules, runner, store);
  }

  Code compile(ShaderStore* store = nullptr) const {
    ir::PassRunner nobody;
    return compile(store, nobody);
  }

  PassCounter passes(ShaderStore& store) const {
    PassCounter counter;
    compile(&store, counter);
    return counter;
  }

  Key state = {.stages = {{VK_SHADER_STAGE_VERTEX_BIT}, {VK_SHADER_STAGE_FRAGMENT_BIT}},
               .bindings = {{.binding = 0, .count = 1}, {.binding = 1, .offset = 64, .count = 1}},
               .graphics = {.vertex = {{{.format = VK_FORMAT_R32G32B32A32_SFLOAT}}},
                            .fragment = {{{0, VK_FORMAT_R8G8B8A8_UNORM, 0xF}}}}};

 private:
  shader_source::Spirv vertex_;
  shader_source::Spirv fragment_;
};

TEST_CASE("a variant repeats none of the passes that make the shared form, and gets the same code as a first") {
  constexpr const char* early_passes[] = {
      "spirv_to_ir",         "inline_functions",  "propagate_invariant", "lower_io_to_temporaries",
      "lower_system_values", "lower_io_to_slots", "variables_to_ssa",    "unroll_loops",
      "contract_fma"};
  ShaderStore store;
  Pair pair;
  PassCounter first = pair.passes(store);
  for (const char* pass : early_passes) CHECK_MESSAGE(first.runs[pass] >= 2, std::string(pass));

  void (*const changes[])(Key&) = {
      [](Key& key) { key.graphics.vertex.attributes[0].format = VK_FORMAT_R8G8_SNORM; },
      [](Key& key) { key.graphics.fragment.colors[0].color.destination = VK_BLEND_FACTOR_ONE; },
      [](Key& key) { key.graphics.fragment.samples = 4; },
      [](Key& key) { key.graphics.draws_points = true; },
      [](Key& key) { key.bindings[0].offset = 128; },
      [](Key& key) { key.bindings[0].partially_bound = true; },
  };
  Code previous = pair.compile();
  for (const auto change : changes) {
    change(pair.state);
    PassCounter variant;
    const Code code = pair.compile(&store, variant);
    for (const char* pass : early_passes) CHECK_MESSAGE(variant.runs[pass] == 0, std::string(pass));
    CHECK(code == pair.compile());
    CHECK(code != std::exchange(previous, code));
  }
}

TEST_CASE("a stage is made again when something that its shared form depends on changes") {
  ShaderStore store;
  Pair pair;
  CHECK(pair.passes(store).runs["spirv_to_ir"] == 2);
  CHECK(Pair("color = shade;").passes(store).runs["spirv_to_ir"] == 1);
  pair.state.stages[1].specialization = {{0, 0}};
  CHECK(pair.passes(store).runs["spirv_to_ir"] == 1);
  pair.state.options = "no_contraction";
  CHECK(pair.passes(store).runs["spirv_to_ir"] == 2);
}

TEST_CASE("a load leaves its condition only if its descriptor is sure to be valid") {
  ShaderStore store;
  Pair pair;
  CHECK(pair.passes(store).changes["flatten_branches"] == 1);
  pair.state.bindings[0].partially_bound = true;
  ShaderStore empty;
  CHECK(pair.passes(empty).changes["flatten_branches"] == 0);
  CHECK(pair.passes(store).changes["flatten_branches"] == 0);
}

TEST_CASE("a fragment shader with no effect gets no code") {
  const std::pair<const char*, size_t> stage_counts[] = {{"", 1},
                                                         {"color = shade * scale;", 1},
                                                         {"if (shade.x > 0) discard;", 2},
                                                         {"gl_FragDepth = 0.5;", 2},
                                                         {"atomicAdd(count, 1);", 2}};
  for (const auto& [code, count] : stage_counts) {
    Pair pair(code);
    pair.state.graphics.fragment.colors.clear();
    CHECK(pair.compile().stages.size() == count);
  }
}

TEST_CASE("a full store drops what was used longest ago") {
  ShaderStore store(size_t{100} << 10);  // Room for three empty shaders.
  const auto id = [](uint32_t number) { return ShaderStore::Id{.stage = {.spirv = {0, number}}}; };
  for (const uint32_t number : {1, 2, 3}) store.insert(id(number), std::make_shared<ir::Shader>());
  CHECK(store.find(id(1)));
  store.insert(id(4), std::make_shared<ir::Shader>());
  for (const uint32_t number : {1, 2, 3, 4}) CHECK((store.find(id(number)) != nullptr) == (number != 2));
}

TEST_CASE("threads share a store") {
  ShaderStore store;
  const Pair pair;
  std::array<Code, 4> results;
  {
    std::vector<std::jthread> threads;
    threads.reserve(results.size());
    for (Code& result : results) threads.emplace_back([&] { result = pair.compile(&store); });
  }
  for (const Code& result : results) CHECK(result == pair.compile());
}

}  // namespace
}  // namespace scoria::pipeline
