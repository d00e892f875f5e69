// What happens to a fragment's colour: blending, logic operations and write masks, against the specification's
// formulas.
#include <algorithm>
#include <bit>
#include <cmath>

#include "tests/icd/canvas.h"

namespace scoria::driver_test {
namespace {

using Color = std::array<float, 4>;

constexpr Color destination = {0.2F, 0.8F, 0.4F, 0.6F};  // Exact in 8 bits.
constexpr Color source = {0.9F, 0.35F, -0.25F, 0.7F};
constexpr Color second_source = {0.15F, 1.5F, 0.55F, 0.3F};
constexpr Color constants = {0.45F, -0.5F, 1.25F, 0.85F};

constexpr const char* two_colors = R"(
  layout(push_constant) uniform P { vec4 first, second; };
  layout(location = 0, index = 0) out vec4 color;
  layout(location = 0, index = 1) out vec4 other;
  void main() { color = first; other = second; })";

struct Target {
  VkFormat format;
  float low;  // The range that blending clamps to.
  float high;
  float tolerance;
};

float expected_channel(const Target& target, const Blend& blend, size_t i) {
  const auto limit = [&](float x) { return std::clamp(x, target.low, target.high); };
  const auto factor = [&](VkBlendFactor which) {
    if (which == VK_BLEND_FACTOR_SRC_ALPHA_SATURATE) return i == 3 ? 1 : std::min(source[3], 1 - destination[3]);
    // The others come in pairs: a value, and one minus it.
    const std::array values = {0.0F,         source[i],    destination[i],   source[3],       destination[3],
                               constants[i], constants[3], second_source[i], second_source[3]};
    const int number = which > VK_BLEND_FACTOR_SRC_ALPHA_SATURATE ? which - 1 : which;
    const float value = limit(values[number / 2]);
    return number % 2 == 0 ? value : 1 - value;  // With a signed format, it may pass 1.
  };
  const float s = limit(source[i]) * factor(i == 3 ? blend.srcAlphaBlendFactor : blend.srcColorBlendFactor);
  const float d = destination[i] * factor(i == 3 ? blend.dstAlphaBlendFactor : blend.dstColorBlendFactor);
  const std::array results = {s + d, s - d, d - s, std::min(limit(source[i]), destination[i]),
                              std::max(limit(source[i]), destination[i])};
  return limit(results[i == 3 ? blend.alphaBlendOp : blend.colorBlendOp]);
}

void check_blend(TestDevice& device, const Target& target, const Blend& blend) {
  const Canvas canvas(device, {.width = 2,
                               .height = 2,
                               .colors = {target.format},
                               .clear_color = std::bit_cast<VkClearColorValue>(destination)});
  const auto pushed = std::bit_cast<std::array<uint32_t, 8>>(std::array{source, second_source});
  canvas.draw({.fragment = two_colors,
               .push_constants = {pushed.begin(), pushed.end()},
               .state = {.blends = {blend}, .blend_constants = constants}});
  const auto channel = [&](size_t i) { return expected_channel(target, blend, i); };
  const Vec4 expected = {channel(0), channel(1), channel(2), channel(3)};
  const Vec4 actual = canvas.pixel(1, 1);
  INFO(target.format, ": ", blend.srcColorBlendFactor, " ", blend.dstColorBlendFactor, " ", actual, " ", expected);
  CHECK(near(actual, expected, target.tolerance));
}

constexpr Target bytes = {VK_FORMAT_B8G8R8A8_UNORM, 0, 1, 0.52F / 255};

TEST_CASE("every blend factor and operation gives the specification's value, clamped as the format asks") {
  on_every_device([](TestDevice& device) {
    constexpr int factors = VK_BLEND_FACTOR_ONE_MINUS_SRC1_ALPHA + 1;
    for (const Target& target : {bytes, Target{VK_FORMAT_R32G32B32A32_SFLOAT, -INFINITY, INFINITY, 1e-6F},
                                 Target{VK_FORMAT_R16G16B16A16_SNORM, -1, 1, 1e-4F}}) {
      for (int i = 0; i < factors; ++i) {
        const auto factor = [&](int step) { return static_cast<VkBlendFactor>((i + step) % factors); };
        const auto op = [](int number) { return static_cast<VkBlendOp>(number % 2 == 0 ? 0 : number % 5); };
        check_blend(device, target,
                    {VK_TRUE, factor(0), factor(5), op(i), factor(1), factor(11), op(3 * i), all_components});
      }
    }
  });
}

TEST_CASE("the usual blends of bytes round to nearest and saturate, and sRGB blends in linear light") {
  on_every_device([](TestDevice& device) {
    const Blend over = blend(VK_BLEND_FACTOR_SRC_ALPHA, VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA);
    for (const Blend& equation : {over, blend(VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA),
                                  blend(VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_ONE),
                                  blend(VK_BLEND_FACTOR_CONSTANT_COLOR, VK_BLEND_FACTOR_SRC1_COLOR),
                                  blend(VK_BLEND_FACTOR_ZERO, VK_BLEND_FACTOR_SRC_COLOR)}) {
      check_blend(device, bytes, equation);
    }
    check_blend(device, {VK_FORMAT_R8G8B8A8_SRGB, 0, 1, 0.006F}, over);
  });
}

TEST_CASE("logic operations follow their truth tables, under the write mask, and leave floats alone") {
  on_every_device([](TestDevice& device) {
    for (int op = VK_LOGIC_OP_CLEAR; op <= VK_LOGIC_OP_SET; ++op) {
      const Canvas canvas(device, {.width = 1,
                                   .height = 1,
                                   .colors = {VK_FORMAT_R8G8_UINT, VK_FORMAT_R32_SFLOAT},
                                   .clear_color = {.uint32 = {0x55, 0x55}}});
      canvas.draw({.fragment = R"(layout(location = 0) out uvec4 bits;
                                  layout(location = 1) out float number;
                                  void main() { bits = uvec4(0x33); number = 2.5; })",
                   .state = {.blends = {{.colorWriteMask = VK_COLOR_COMPONENT_G_BIT}},
                             .logic_op = static_cast<VkLogicOp>(op)}});
      CHECK(canvas.color(0).read<uint8_t>() == std::vector<uint8_t>{0x55, static_cast<uint8_t>(op * 0x11)});
      CHECK(canvas.color(1).read<float>()[0] == 2.5F);
    }
  });
}

TEST_CASE("an attachment that the shader does not write keeps its contents") {
  // The validation layer warns of this.
  on_every_device({.validation = false}, [](TestDevice& device) {
    const Canvas canvas(device, {.colors = {VK_FORMAT_R32_SFLOAT, VK_FORMAT_R32_SFLOAT}, .clear_color = {{7}}});
    canvas.draw({.fragment = "layout(location = 1) out float second; void main() { second = 3; }"});
    CHECK(canvas.pixel(1, 1, 0).x == 7);
    CHECK(canvas.pixel(1, 1, 1).x == 3);
  });
}

TEST_CASE("the sample mask and alpha choose the samples, and alpha-to-one comes after them") {
  on_every_device([](TestDevice& device) {
    const CanvasOptions options = {.width = 5, .height = 1, .samples = VK_SAMPLE_COUNT_4_BIT};
    const Canvas by_alpha(device, options);
    by_alpha.draw({.fragment = R"(layout(location = 0) out vec4 color;
                                  void main() { color = vec4(1, 0, 0, floor(gl_FragCoord.x) / 4); })",
                   .state = {.alpha_to_coverage = true, .alpha_to_one = true}});
    CHECK(by_alpha.digits(4) == art(".1234"));
    CHECK(by_alpha.pixel(2, 0).w == 0.5F);

    const Canvas by_mask(device, options);
    by_mask.draw({.fragment = R"(layout(location = 0) out vec4 color;
                                 void main() { color = vec4(1); gl_SampleMask[0] = int(gl_FragCoord.x) + 11; })"});
    CHECK(by_mask.digits(4) == art("32334"));
  });
}

}  // namespace
}  // namespace scoria::driver_test
