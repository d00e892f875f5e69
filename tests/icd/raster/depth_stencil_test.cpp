// The depth, depth bounds and stencil tests, and how a fragment gets its depth.
#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "tests/icd/canvas.h"

namespace scoria::driver_test {
namespace {

constexpr VkFormat d16 = VK_FORMAT_D16_UNORM;
constexpr VkFormat d32 = VK_FORMAT_D32_SFLOAT;
constexpr VkStencilOp keep = VK_STENCIL_OP_KEEP;
using Bytes = std::vector<uint8_t>;

std::vector<VkFormat> supported(const Device& device, std::vector<VkFormat> formats) {
  std::erase_if(formats, [&](VkFormat format) {
    VkFormatProperties properties;
    vkGetPhysicalDeviceFormatProperties(device.physical_device(), format, &properties);
    return !(properties.optimalTilingFeatures & VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT);
  });
  REQUIRE_FALSE(formats.empty());
  return formats;
}

// A front-facing triangle on each pixel of the first row.
std::vector<Vec4> cells(const Canvas& canvas, const std::vector<float>& depths) {
  std::vector<Vec4> positions;
  for (uint32_t x = 0; x < depths.size(); ++x) {
    positions.insert(positions.end(),
                     {canvas.at(x, 0, depths[x]), canvas.at(x, 1.5, depths[x]), canvas.at(x + 1.5F, 0, depths[x])});
  }
  return positions;
}

void check_depths(const Canvas& canvas, const std::vector<float>& expected) {
  const std::vector<float> depths = canvas.depths();
  for (size_t x = 0; x < expected.size(); ++x) {
    CHECK_MESSAGE(std::abs(depths.at(x) - expected[x]) < 2e-5F, "at ", x, ": ", depths[x], " for ", expected[x]);
  }
}

// Whether an operator holds for less, equal and greater, in the order of VkCompareOp.
constexpr const char* comparisons[] = {"...", "#..", ".#.", "##.", "..#", "#.#", ".##", "###"};

TEST_CASE("each depth comparison passes what it names in every format, and only that is written") {
  on_every_device([](TestDevice& device) {
    const std::vector<float> depths = {0.125, 0.25, 0.75};
    for (const VkFormat format :
         supported(device, {d16, VK_FORMAT_X8_D24_UNORM_PACK32, d32, VK_FORMAT_D16_UNORM_S8_UINT,
                            VK_FORMAT_D24_UNORM_S8_UINT, VK_FORMAT_D32_SFLOAT_S8_UINT})) {
      for (int op = 0; op < 8; ++op) {
        INFO("format ", format, ", operator ", op);
        const Canvas canvas(device, {.width = 3, .height = 1, .depth_stencil = format, .clear_depth_stencil = {0.25}});
        canvas.draw({.positions = cells(canvas, depths), .state = {.depth_test = static_cast<VkCompareOp>(op)}});
        CHECK(canvas.coverage() == art(comparisons[op]));
        check_depths(canvas,
                     {comparisons[op][0] == '#' ? 0.125F : 0.25F, 0.25, comparisons[op][2] == '#' ? 0.75F : 0.25F});
      }
    }
  });
}

TEST_CASE("depth is linear on the screen, and follows the viewport, the bias and the clamp") {
  struct Case {
    const char* name;
    std::vector<float> expected;
    GraphicsOptions state;
    float first = 0.25;  // The depth at the first pixel's centre.
    float slope = 0.125;
  };
  const auto range = [](float min, float max) { return VkViewport{0, 0, 4, 1, min, max}; };
  const Case cases[] = {
      {"plain", {0.25, 0.375, 0.5, 0.625}},
      {"no write", {1, 1, 1, 1}, {.depth_write = false}},
      {"a narrow range", {0.625, 0.6875, 0.75, 0.8125}, {.viewport = range(0.5, 1)}},
      {"a reversed range", {0.75, 0.625, 0.5, 0.375}, {.viewport = range(1, 0)}},
      {"slope bias", {0.5, 0.625, 0.75, 0.875}, {.depth_bias = DepthBias{.slope = 2}}},
      {"clamped bias", {0.3, 0.425, 0.55, 0.675}, {.depth_bias = DepthBias{.clamp = 0.05, .slope = 2}}},
      {"clamped negative bias", {0.2, 0.325, 0.45, 0.575}, {.depth_bias = DepthBias{.clamp = -0.05, .slope = -2}}},
      {"a clamp of the other sign", {0.375, 0.5, 0.625, 0.75}, {.depth_bias = DepthBias{.clamp = -0.05, .slope = 1}}},
      {"depth clamp", {0, 0.25, 0.75, 1}, {.depth_clamp = true}, -0.25, 0.5},
      {"clamp to a reversed range",
       {0.75, 0.625, 0.375, 0.25},
       {.viewport = range(0.75, 0.25), .depth_clamp = true},
       -0.25,
       0.5},
  };
  on_every_device([&](TestDevice& device) {
    for (const VkFormat format : {d16, d32}) {
      for (const Case& test : cases) {
        INFO(std::string(test.name), " in format ", format);
        const Canvas canvas(device, {.width = 4, .height = 1, .depth_stencil = format});
        const auto corner = [&](float x, float y, float w) {
          return canvas.at(x, y, test.first + (x - 0.5F) * test.slope, w);
        };
        Drawing drawing{.positions = {corner(0, 0, 1), corner(0, 1, 2), corner(4, 0, 8), corner(4, 1, 4)},
                        .state = test.state};
        drawing.state.topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP;
        drawing.state.depth_test = VK_COMPARE_OP_ALWAYS;
        canvas.draw(drawing);
        check_depths(canvas, test.expected);
      }
    }
  });
}

TEST_CASE("constant depth bias counts the format's least steps") {
  on_every_device([](TestDevice& device) {
    const auto biased = [&](VkFormat format, float steps) {
      const Canvas canvas(device, {.width = 2, .height = 1, .depth_stencil = format});
      canvas.draw({.positions = cells(canvas, {0.25, 0.5}),
                   .state = {.depth_bias = DepthBias{steps}, .depth_test = VK_COMPARE_OP_ALWAYS}});
      return canvas.depths();
    };
    // A float's step follows the primitive's greatest exponent. That of 16 bits may be up to twice 2^-16.
    CHECK(biased(d32, 0x1p20F) == std::vector{0.28125F, 0.5625F});
    for (const float bias : {biased(d16, 4096)[0] - 0.25F, 0.5F - biased(d16, -4096)[1]}) {
      CHECK(bias > 0.0624F);
      CHECK(bias < 0.1251F);
    }
  });
}

TEST_CASE("the depth bounds test the stored depth, ends included, with no depth test") {
  on_every_device([](TestDevice& device) {
    for (const VkFormat format : {d16, d32}) {
      const Canvas canvas(device, {.width = 4, .height = 1, .depth_stencil = format});
      canvas.draw({.positions = cells(canvas, {0, 0.25, 0.75, 1}),
                   .fragment = "",
                   .state = {.depth_test = VK_COMPARE_OP_ALWAYS, .blends = {Blend{}}}});
      const float low = canvas.depths()[1];
      const float high = canvas.depths()[2];
      canvas.draw({.state = {.depth_bounds = std::array{low, high}}});
      CHECK(canvas.coverage() == art(".##."));
    }
  });
}

// Draws on three pixels, whose stencil values start as given and whose depth is 1.
Canvas draw_on_stencil(const Device& device, VkFormat format, const Bytes& start, const GraphicsOptions& state,
                       const std::optional<std::string>& fragment = {}) {
  Canvas canvas(device, {.width = 3, .height = 1, .depth_stencil = format});
  canvas.depth_stencil().upload(start, {.aspect = VK_IMAGE_ASPECT_STENCIL_BIT});
  Drawing drawing{.state = state};
  if (fragment) drawing.fragment = *fragment;
  canvas.draw(drawing);
  return canvas;
}

TEST_CASE("each stencil operation runs on the outcome that it is given for") {
  const Bytes start = {0, 0x5a, 0xff};
  // In the order of VkStencilOp.
  const Bytes results[] = {start,           {0, 0, 0},       {0x33, 0x33, 0x33}, {1, 0x5b, 0xff},
                           {0, 0x59, 0xfe}, {0xff, 0xa5, 0}, {1, 0x5b, 0},       {0xff, 0x59, 0xfe}};
  constexpr VkCompareOp always = VK_COMPARE_OP_ALWAYS;
  constexpr VkCompareOp never = VK_COMPARE_OP_NEVER;
  on_every_device([&](TestDevice& device) {
    const VkFormat format = supported(device, {VK_FORMAT_D24_UNORM_S8_UINT, VK_FORMAT_D32_SFLOAT_S8_UINT}).front();
    for (int index = 0; index < 8; ++index) {
      CAPTURE(index);
      const auto op = static_cast<VkStencilOp>(index);
      const auto other = static_cast<VkStencilOp>((index + 1) % 8);
      const auto after = [&](VkStencilOp fail, VkStencilOp pass, VkStencilOp depth_fail, VkCompareOp stencil,
                             VkCompareOp depth) {
        const VkStencilOpState state{fail, pass, depth_fail, stencil, 0xff, 0xff, 0x133};
        return draw_on_stencil(device, format, start, {.depth_test = depth, .stencil = state}).stencils();
      };
      CHECK(after(op, other, other, never, never) == results[index]);
      CHECK(after(other, op, other, always, always) == results[index]);
      CHECK(after(other, other, op, always, never) == results[index]);
    }
  });
}

TEST_CASE("stencil compares the masked reference with the masked value, writes masked bits, and has two faces") {
  on_every_device([](TestDevice& device) {
    for (const VkFormat format : supported(device, {VK_FORMAT_S8_UINT, VK_FORMAT_D32_SFLOAT_S8_UINT})) {
      const Bytes start = {0x06, 0x15, 0xf4};
      for (int op = 0; op < 8; ++op) {
        INFO("format ", format, ", operator ", op);
        const VkStencilOpState state{keep, keep, keep, static_cast<VkCompareOp>(op), 0x0f, 0xff, 0x85};
        CHECK(draw_on_stencil(device, format, start, {.stencil = state}).coverage() == art(comparisons[op]));
      }
      const VkStencilOpState front{keep, VK_STENCIL_OP_INVERT, keep, VK_COMPARE_OP_ALWAYS, 0xff, 0xf0};
      const VkStencilOpState back{keep, VK_STENCIL_OP_REPLACE, keep, VK_COMPARE_OP_ALWAYS, 0xff, 0x0f, 0x99};
      GraphicsOptions faces{.stencil = front, .back_stencil = back};
      CHECK(draw_on_stencil(device, format, start, faces).stencils() == Bytes{0xf6, 0xe5, 0x04});
      CHECK(draw_on_stencil(device, format, start, faces, R"(
              layout(location = 0) out vec4 color;
              void main() { if (gl_FragCoord.x == 1.5) discard; color = vec4(1); })")
                .stencils() == Bytes{0xf6, 0x15, 0x04});
      faces.front_face = VK_FRONT_FACE_CLOCKWISE;
      CHECK(draw_on_stencil(device, format, start, faces).stencils() == Bytes{0x09, 0x19, 0xf9});
    }
  });
}

TEST_CASE("the tests give the same before a shader and after it") {
  on_every_device([](TestDevice& device) {
    for (const VkSampleCountFlagBits samples : {VK_SAMPLE_COUNT_1_BIT, VK_SAMPLE_COUNT_4_BIT}) {
      const auto draw_with = [&](const std::string& statement) {
        Canvas canvas(device,
                      {.width = 37, .height = 9, .depth_stencil = VK_FORMAT_D32_SFLOAT_S8_UINT, .samples = samples});
        const VkStencilOpState counts{VK_STENCIL_OP_ZERO,
                                      VK_STENCIL_OP_INCREMENT_AND_WRAP,
                                      VK_STENCIL_OP_INVERT,
                                      VK_COMPARE_OP_NOT_EQUAL,
                                      3,
                                      0xff,
                                      2};
        Drawing drawing{
            .positions = {},
            .fragment = "layout(location = 0) out vec4 color; void main() { color = vec4(1); " + statement + " }",
            .state = {.depth_test = VK_COMPARE_OP_LESS,
                      .stencil = counts,
                      .blends = {blend(VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_ONE)}}};
        for (int i = 0; i < 90; ++i) drawing.positions.push_back(canvas.at(i * i % 41, i * 7 % 11, i * 5 % 17 / 17.0F));
        canvas.draw(drawing);
        return canvas.pixels();
      };
      const std::vector<Vec4> early = draw_with("");
      CHECK(std::ranges::max(early, {}, &Vec4::x).x > 1);
      CHECK(draw_with("if (gl_FragCoord.x > 99) discard;") == early);
      if (samples == VK_SAMPLE_COUNT_1_BIT) CHECK(draw_with("gl_FragDepth = gl_FragCoord.z;") == early);
    }
  });
}

}  // namespace
}  // namespace scoria::driver_test
