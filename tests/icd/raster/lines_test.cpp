#include <numeric>

#include "tests/icd/canvas.h"

namespace scoria::driver_test {
namespace {

constexpr auto rectangular = VK_LINE_RASTERIZATION_MODE_RECTANGULAR_EXT;
constexpr auto bresenham = VK_LINE_RASTERIZATION_MODE_BRESENHAM_EXT;
constexpr auto smooth = VK_LINE_RASTERIZATION_MODE_RECTANGULAR_SMOOTH_EXT;

using Points = std::vector<std::array<float, 2>>;

struct Style {
  VkLineRasterizationModeEXT mode = bresenham;
  float width = 1;
  uint16_t pattern = 0;  // 0 for no stipple.
  uint32_t factor = 1;
  VkPrimitiveTopology topology = VK_PRIMITIVE_TOPOLOGY_LINE_STRIP;
};

void with_line_styles(const std::function<void(TestDevice&)>& body) {
  VkPhysicalDeviceLineRasterizationFeaturesEXT features = {
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_LINE_RASTERIZATION_FEATURES_EXT};
  on_every_device({.extensions = {VK_EXT_LINE_RASTERIZATION_EXTENSION_NAME}, .features = &features}, body);
}

// Red adds up the alphas of a pixel's fragments.
void draw_lines(const Canvas& canvas, const Points& points, const Style& style, Drawing drawing = {}) {
  const VkPipelineRasterizationLineStateCreateInfoEXT lines = {
      VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_LINE_STATE_CREATE_INFO_EXT,
      nullptr,
      style.mode,
      style.pattern != 0,
      style.factor,
      style.pattern};
  drawing.positions.clear();
  for (const auto& [x, y] : points) drawing.positions.push_back(canvas.at(x, y, 0.5F));
  drawing.state.topology = style.topology;
  drawing.state.line_width = style.width;
  drawing.state.blends = {blend(VK_BLEND_FACTOR_SRC_ALPHA, VK_BLEND_FACTOR_ONE)};
  drawing.state.rasterization_next = &lines;
  canvas.draw(drawing);
}

std::string picture(TestDevice& device, const CanvasOptions& options, const Points& points, const Style& style) {
  const Canvas canvas(device, options);
  draw_lines(canvas, points, style);
  return canvas.digits();
}

TEST_CASE("a Bresenham line has one pixel in each column, lacks its last, and covers all their samples") {
  with_line_styles([](TestDevice& device) {
    for (const auto samples : {VK_SAMPLE_COUNT_1_BIT, VK_SAMPLE_COUNT_4_BIT}) {
      const CanvasOptions options = {.width = 6, .height = 3, .samples = samples};
      CHECK(picture(device, options, {{0.5F, 0.5F}, {5.5F, 2.5F}}, {}) == art("11.... ..11.. ....1."));
      CHECK(picture(device, options, {{5.5F, 2.5F}, {0.5F, 0.5F}}, {}) == art(".1.... ..11.. ....11"));
      CHECK(picture(device, options, {{0.5F, 0.5F}, {4.5F, 0.5F}, {4.5F, 2.5F}, {1.5F, 2.5F}}, {}) ==
            art("11111. ....1. ..111."));
      CHECK(picture(device, options, {{1.5F, 0.5F}, {1.5F, 2.5F}}, {.width = 2.6F}) == art("111... 111... ......"));
    }
  });
}

TEST_CASE("a Bresenham line draws the pixels whose diamonds it leaves") {
  with_line_styles([](TestDevice& device) {
    const CanvasOptions options = {.width = 4, .height = 1};
    CHECK(picture(device, options, {{0.75F, 0.5F}, {2.75F, 0.5F}}, {}) == art("11.."));
    CHECK(picture(device, options, {{0.75F, 0.125F}, {2.75F, 0.125F}}, {}) == art(".11."));
    CHECK(picture(device, options, {{1.25F, 0.5F}, {1.75F, 0.5F}}, {}) == art("...."));
  });
}

TEST_CASE("a stipple runs on along a strip, and starts anew for each line of a list") {
  with_line_styles([](TestDevice& device) {
    const CanvasOptions options = {.width = 12, .height = 1};
    for (const auto mode : {rectangular, bresenham, smooth}) {
      // A Bresenham line starts in the diamond of its first pixel.
      const float x = mode == bresenham ? 0.5F : 0;
      Style style = {.mode = mode, .pattern = 0b101001, .factor = 2};
      CHECK(picture(device, options, {{x, 0.5F}, {x + 5, 0.5F}, {x + 12, 0.5F}}, style) == art("11....11..11"));
      style.topology = VK_PRIMITIVE_TOPOLOGY_LINE_LIST;
      CHECK(picture(device, options, {{x, 0.5F}, {x + 5, 0.5F}, {x + 5, 0.5F}, {x + 12, 0.5F}}, style) ==
            art("11...11....1"));
    }
  });
}

TEST_CASE("a stipple keeps its count over a strip of many jobs") {
  with_line_styles([](TestDevice& device) {
    constexpr uint32_t width = 2500;
    constexpr uint32_t factor = 7;
    Points points;
    std::string expected;
    for (uint32_t x = 0; x <= width; ++x) points.push_back({x + 0.5F, 0.5F});
    for (uint32_t x = 0; x < width; ++x) expected += x / factor % 16 < 4 ? '1' : '.';
    CHECK(picture(device, {.width = width, .height = 1}, points, {.pattern = 0xf, .factor = factor}) == art(expected));
  });
}

TEST_CASE("the gaps of a dynamic stipple write no depth") {
  with_line_styles([](TestDevice& device) {
    const Canvas canvas(device, {.width = 4, .height = 1, .depth_stencil = VK_FORMAT_D32_SFLOAT});
    const auto dashed = [](uint16_t pattern) {
      return Drawing{.state = {.depth_test = VK_COMPARE_OP_LESS, .dynamic = {VK_DYNAMIC_STATE_LINE_STIPPLE_EXT}},
                     .record = [pattern](Commands& commands) {
                       vkCmdSetLineStippleEXT(commands.handle(), 1, pattern);
                       commands.draw(2);
                     }};
    };
    draw_lines(canvas, {{0, 0.5F}, {4, 0.5F}}, {.mode = rectangular, .pattern = 1}, dashed(0b0110));
    CHECK(canvas.depths() == std::vector{1.0F, 0.5F, 0.5F, 1.0F});
    draw_lines(canvas, {{0, 0.5F}, {4, 0.5F}}, {.mode = rectangular, .pattern = 1}, dashed(0b1100));
    CHECK(canvas.digits() == art(".111"));
  });
}

TEST_CASE("a smooth line scales alpha by the part of the pixel that it covers") {
  with_line_styles([](TestDevice& device) {
    const Canvas level(device, {.width = 4, .height = 3});
    draw_lines(level, {{0.4F, 1.3F}, {3, 1.3F}}, {.mode = smooth});
    CHECK(level.digits(15) == art("233. 7cc. ...."));

    const Canvas slanted(device, {.width = 24, .height = 20});
    draw_lines(slanted, {{4, 4}, {20, 16}}, {.mode = smooth, .width = 3});
    const std::vector<Vec4> pixels = slanted.pixels();
    const float area =
        std::accumulate(pixels.begin(), pixels.end(), 0.0F, [](float sum, Vec4 each) { return sum + each.x; });
    CHECK(area == doctest::Approx(20 * 3).epsilon(0.02));
  });
}

}  // namespace
}  // namespace scoria::driver_test
