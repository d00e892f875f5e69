// Each GPU takes an image instruction's operands in an order and a shape of its own. These tests run every form on
// every device, and expect the same answers: tests/fixed_function/ checks those of `cpu`.
#include <fmt/core.h>

#include <algorithm>

#include "tests/icd/canvas.h"

namespace scoria::driver_test {
namespace {

constexpr size_t pixels = 16;

struct Kind {
  std::string_view sampler;
  ImageOptions image;
  VkImageViewType view;
  std::vector<std::string_view> expressions;  // Of `t`, and of `p`, which changes by an eighth or so between pixels.
};

Image filled(const TestDevice& device, ImageOptions options) {
  options.format = VK_FORMAT_D32_SFLOAT;
  if (options.type == VK_IMAGE_TYPE_3D) options.format = VK_FORMAT_R32_SFLOAT;
  options.levels = 4;
  Image image(device, options);
  for (uint32_t level = 0; level < options.levels; ++level) {
    const auto [width, height, depth] = image.extent(level);
    std::vector<float> texels(size_t{width} * height * depth * options.layers);
    for (size_t i = 0; i < texels.size(); ++i) texels[i] = static_cast<float>((i * i + 7 * i + 11 * level) % 31) / 31;
    image.upload(texels, {.level = level});
  }
  return image;
}

// For each expression, each pixel's value.
std::vector<Vec4> evaluate(const TestDevice& device, const Kind& kind) {
  std::string source = fmt::format(R"(
    #extension GL_ARB_sparse_texture_clamp : require
    layout(binding = 0) buffer Out {{ vec4 result[]; }};
    layout(binding = 1) uniform {} t;
    vec4 wide(float x) {{ return vec4(x); }}
    vec4 wide(vec2 x) {{ return x.xyxy; }}
    vec4 wide(vec3 x) {{ return x.xyzx; }}
    vec4 wide(vec4 x) {{ return x; }}
    void main() {{
      ivec2 n = ivec2(gl_FragCoord);
      vec4 p = vec4(0.21, 0.33, 0.77, 0.8) + n.x * vec4(0.17, 0.02, -0.05, 0) + n.y * vec4(0.03, 0.11, 0.07, 0);
      vec3 dx = vec3(0.3, 0.05, 0.02), dy = vec3(0.01, 0.1, 0.2);
      float ref = 0.3 + 0.1 * n.x;)",
                                   kind.sampler);
  for (size_t i = 0; i < kind.expressions.size(); ++i) {
    source += fmt::format("result[{} + 4 * n.y + n.x] = wide({});\n", pixels * i, kind.expressions[i]);
  }
  const Image image = filled(device, kind.image);
  const auto view = image.create_view({.type = kind.view});
  SamplerOptions filter = trilinear;
  if (kind.sampler.ends_with("Shadow")) filter.compare = VK_COMPARE_OP_LESS;
  const auto sampler = create_sampler(device, filter);
  const Buffer results = device.zeroed_words(4 * pixels * kind.expressions.size());
  Canvas(device, {.colors = {}}).draw({.fragment = source + "}", .descriptors = {results, {view, sampler}}});
  return {results.as<Vec4>().begin(), results.as<Vec4>().end()};
}

void check_devices_agree(const std::vector<Kind>& kinds) {
  std::vector<std::vector<Vec4>> first(kinds.size());
  on_every_device([&](TestDevice& device) {
    for (size_t k = 0; k < kinds.size(); ++k) {
      const std::vector<Vec4> values = evaluate(device, kinds[k]);
      CHECK(std::ranges::count(values, Vec4()) < std::ssize(values) / 2);
      if (first[k].empty()) first[k] = values;
      for (size_t i = 0; i < values.size(); ++i) {
        if (near(values[i], first[k][i], 0.02F)) continue;
        FAIL_CHECK(
            fmt::format("{} of a {}, in pixel {}: ", kinds[k].expressions[i / pixels], kinds[k].sampler, i % pixels),
            values[i], " against ", first[k][i]);
        i |= pixels - 1;
      }
    }
  });
}

constexpr ImageOptions line = {.width = 16, .layers = 3, .type = VK_IMAGE_TYPE_1D};
constexpr ImageOptions sheet = {.width = 16, .height = 9, .layers = 3};
constexpr ImageOptions volume = {.width = 16, .height = 8, .depth = 5, .type = VK_IMAGE_TYPE_3D};
constexpr ImageOptions cubes = {.width = 16, .height = 16, .layers = 12, .flags = VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT};

TEST_CASE("every device samples 1D, 2D and 3D images alike") {
  check_devices_agree(
      {{"sampler1D",
        {.width = 16, .type = VK_IMAGE_TYPE_1D},
        VK_IMAGE_VIEW_TYPE_1D,
        {"texelFetch(t, n.x, 1)", "textureClampARB(t, p.x, 2.2)"}},
       {"sampler1DArray",
        line,
        VK_IMAGE_VIEW_TYPE_1D_ARRAY,
        {"texture(t, p.xw)", "textureOffset(t, p.xw, -3, 0.5)", "textureGrad(t, p.xw, dx.x, dy.x)",
         "texelFetch(t, ivec2(n.x, 2), 1)", "vec2(textureSize(t, n.x))", "textureQueryLod(t, p.x)"}},
       {"sampler2DArray",
        sheet,
        VK_IMAGE_VIEW_TYPE_2D_ARRAY,
        {"texture(t, p.xyw)", "texture(t, p.xyw, 0.7)", "textureLod(t, p.xyw, 0)", "textureLod(t, p.xyw, 4 * p.x)",
         "textureOffset(t, p.xyw, ivec2(-8, 7))", "textureGradOffset(t, p.xyw, dx.xy, dy.xy, ivec2(1, -2))",
         "textureClampARB(t, p.xyw, 2.2)", "textureOffsetClampARB(t, p.xyw, ivec2(1, 2), 1.9, 0.2)",
         "textureGradClampARB(t, p.xyw, dx.xy, dy.xy, 4 * p.x)",
         "textureGradOffsetClampARB(t, p.xyw, dx.xy, dy.xy, ivec2(2, 1), 4 * p.x)", "textureGather(t, p.xyw)",
         "textureGather(t, p.xyw, 3)", "textureGatherOffset(t, p.xyw, ivec2(3, -4))",
         "textureGatherOffset(t, p.xyw, ivec2(-29, 30))", "textureGatherOffset(t, p.xyw, 5 * n - 7)",
         "texelFetchOffset(t, ivec3(n, 2), 1, ivec2(2, 0))", "textureQueryLod(t, p.xy)",
         "float(textureQueryLevels(t))"}},
       {"sampler3D",
        volume,
        VK_IMAGE_VIEW_TYPE_3D,
        {"texture(t, p.xyz)", "textureProj(t, p, 0.5)", "textureLodOffset(t, p.xyz, 0.5, ivec3(1, -2, 3))",
         "textureGrad(t, p.xyz, dx, dy)", "textureGradOffsetClampARB(t, p.xyz, dx, dy, ivec3(1), 4 * p.x)",
         "texelFetch(t, ivec3(n, 1), 1)", "vec3(textureSize(t, n.x))"}}});
}

TEST_CASE("every device samples cubes alike") {
  check_devices_agree(
      {{"samplerCubeArray",
        cubes,
        VK_IMAGE_VIEW_TYPE_CUBE_ARRAY,
        {"textureLod(t, p * vec4(-3, 3, 3, 1), 1.5)", "textureGrad(t, p, dx, dy)", "textureGather(t, p)",
         "textureGradClampARB(t, p, dx, dy, 3 * p.x)", "vec3(textureSize(t, n.x))",
         // Within one face, where the ways of taking a quad's differences agree.
         "texture(t, vec4(4 * p.xy, 5, 1))", "textureClampARB(t, vec4(5, 4 * p.xy, 0), 2 * p.x, 0.5)"}},
       {"samplerCubeArrayShadow",
        cubes,
        VK_IMAGE_VIEW_TYPE_CUBE_ARRAY,
        {"texture(t, vec4(4 * p.x, -5, 4 * p.y, 1), ref)", "textureGather(t, p, ref)"}}});
}

TEST_CASE("every device compares depths alike") {
  check_devices_agree({{"sampler2DArrayShadow",
                        sheet,
                        VK_IMAGE_VIEW_TYPE_2D_ARRAY,
                        {"texture(t, vec4(p.xyw, ref))", "textureGrad(t, vec4(p.xyw, ref), dx.xy, dy.xy)",
                         "textureGradOffsetClampARB(t, vec4(p.xyw, ref), dx.xy, dy.xy, ivec2(1), 4 * p.x)",
                         "textureGather(t, p.xyw, ref)", "textureGatherOffset(t, p.xyw, ref, 3 * n)"}},
                       {"sampler1DArrayShadow",
                        line,
                        VK_IMAGE_VIEW_TYPE_1D_ARRAY,
                        {"texture(t, vec3(p.xw, ref), 0.6)", "textureLod(t, vec3(p.xw, ref), 0)",
                         "textureLod(t, vec3(p.xw, ref), 1.3)", "textureClampARB(t, vec3(p.xw, ref), 2.5, 0.5)"}}});
}

}  // namespace
}  // namespace scoria::driver_test
