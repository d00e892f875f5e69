// Requests for the same code get equal keys, and invalid ones a clear error.
#include "pipeline/key.h"

#include <doctest/doctest.h>

#include "pipeline/build_id.h"
#include "pipeline/registry.h"

namespace scoria::pipeline {
namespace {

const codegen::TargetInfo target = {
    .name = "test", .default_subgroup_size = 16, .min_subgroup_size = 8, .max_subgroup_size = 32};

Key key_of(const Key& state, uint32_t word = 1) {
  return make_key(state, Modules(state.stages.size(), std::span(&word, 1)), target);
}

TEST_CASE("a key does not depend on order, spelling or whether a default is stated") {
  const Key key = key_of({.stages = {{.specialization = {{1, 10}, {2, 5}}}},
                          .bindings = {{.set = 0, .binding = 3}, {.set = 1, .binding = 0}},
                          .subgroup_size = 16,
                          .options = "no_contraction,no_unroll"});
  CHECK(key == key_of({.stages = {{.specialization = {{2, 5}, {1, 10}}}},
                       .bindings = {{.set = 1, .binding = 0}, {.set = 0, .binding = 3}},
                       .options = " no_unroll, no_contraction,no_unroll,"}));
  CHECK(key.bindings[0].set == 0);
  CHECK(key.target == "test");
}

TEST_CASE("graphics states that mean the same get the same key") {
  const auto graphics_key = [](GraphicsState state, bool has_fragment_shader = true) {
    Key key = {.stages = {{VK_SHADER_STAGE_VERTEX_BIT}}, .graphics = std::move(state)};
    if (has_fragment_shader) key.stages.push_back({VK_SHADER_STAGE_FRAGMENT_BIT});
    return key_of(key);
  };
  const auto with_color = [&](fixed_function::ColorState color) { return graphics_key({.fragment = {{color}}}); };
  const fixed_function::BlendEquation add = {VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_ONE};

  CHECK(graphics_key({.vertex = {{{.location = 1}, {.location = 0}}}}) ==
        graphics_key({.vertex = {{{.location = 0}, {.location = 1}}}}));
  CHECK(graphics_key({.fragment = {.sample_shading = 1}}) == graphics_key({}));
  CHECK(graphics_key({.fragment = {.samples = 4}}, false) == graphics_key({}, false));
  CHECK(with_color({0, VK_FORMAT_UNDEFINED, 0xF}) == graphics_key({}));
  CHECK(with_color({0, VK_FORMAT_R8_UNORM, 0xE}) == graphics_key({}));
  CHECK(with_color({0, VK_FORMAT_R8_UNORM, 0x1}) == with_color({0, VK_FORMAT_R8_UNORM, 0xF}));
  CHECK(with_color({0, VK_FORMAT_R8G8_UNORM, 0x1}) != with_color({0, VK_FORMAT_R8G8_UNORM, 0xF}));
  CHECK(with_color({0, VK_FORMAT_R8_UINT, 0xF, add}) == with_color({0, VK_FORMAT_R8_UINT, 0xF}));
  CHECK(with_color({0, VK_FORMAT_R8_UNORM, 0xF, {.op = VK_BLEND_OP_MAX}}) ==
        with_color({0, VK_FORMAT_R8_UNORM, 0xF, {VK_BLEND_FACTOR_DST_COLOR, VK_BLEND_FACTOR_ONE, VK_BLEND_OP_MAX}}));
}

TEST_CASE("a point sprite's mask has one spelling") {
  CHECK(key_of({.options = "point_sprite=10, clamp_color"}).options == "clamp_color,point_sprite=0xa");
  CHECK(key_of({.options = "point_sprite=0x0A"}).options == "point_sprite=0xa");
  CHECK(key_of({.options = "point_sprite=0"}).options.empty());
  for (const char* wrong :
       {"point_sprite", "point_sprite=", "point_sprite=256", "point_sprite=-1", "point_sprite=1x"}) {
    CHECK_THROWS_WITH(key_of({.options = wrong}), doctest::Contains("with a mask from 0 to 0xff"));
  }
}

TEST_CASE("a key holds the hashes of the SPIR-V and of the compiler") {
  CHECK(key_of({}, 1).stages[0].spirv != key_of({}, 2).stages[0].spirv);
  CHECK(key_of({}).build == build_id());
  CHECK(build_id() != Hash128{});
}

TEST_CASE("invalid state is refused by name") {
  CHECK_THROWS_WITH(key_of({.stages = {{.specialization = {{4, 1}, {4, 2}}}}}),
                    "specialization constant 4 is given twice");
  for (const uint32_t size : {4, 24, 64}) {
    CHECK_THROWS_WITH(key_of({.subgroup_size = size}), doctest::Contains("is not a power of two from 8 to 32"));
  }
  CHECK_THROWS_WITH(key_of({.options = "no_unroll,fast"}),
                    doctest::Contains("SCORIA_OPTIONS has no option 'fast'; the options are: no_contraction,"));
  CHECK_THROWS_WITH(key_of({.stages = {{VK_SHADER_STAGE_MESH_BIT_EXT}}}), doctest::Contains("are not supported"));
  CHECK_THROWS_WITH(key_of({.stages = {{VK_SHADER_STAGE_VERTEX_BIT}, {VK_SHADER_STAGE_VERTEX_BIT}}}),
                    doctest::Contains("the vertex stage cannot follow"));
  CHECK_THROWS_WITH(find_backend("gpu"), doctest::Contains("there is no device 'gpu'"));
}

}  // namespace
}  // namespace scoria::pipeline
