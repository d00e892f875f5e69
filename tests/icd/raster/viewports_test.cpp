#include "tests/icd/canvas.h"

namespace scoria::driver_test {
namespace {

constexpr VkFormat float_depth = VK_FORMAT_D32_SFLOAT;

constexpr const char* viewport_by_instance = R"(
  #extension GL_ARB_shader_viewport_layer_array : require
  layout(location = 0) in vec4 position;
  void main() { gl_Position = position; gl_ViewportIndex = gl_InstanceIndex; })";
constexpr const char* shows_viewport =
    "layout(location = 0) out vec4 color; void main() { color = vec4(gl_ViewportIndex); }";
constexpr const char* shows_depth =
    "layout(location = 0) out vec4 color; void main() { color = vec4(gl_FragCoord.z); }";

// Sixteen columns from right to left, each with a depth of its own. The odd ones have a scissor of one row.
struct Columns {
  Columns() {
    for (uint32_t i = 0; i < viewports.size(); ++i) {
      viewports[i] = {15.0F - i, 0, 1, 2, 0, i / 16.0F};
      scissors[i] = {{}, {16, 2 - i % 2}};
    }
  }

  std::array<VkViewport, 16> viewports;
  std::array<VkRect2D, 16> scissors;
  VkPipelineViewportStateCreateInfo info = {
      VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, nullptr, 0, 16, viewports.data(), 16, scissors.data()};
};

// Over four pixels, whose centres have z / w of -1.5, -0.5, 0.5 and 1.5.
std::vector<Vec4> slope(const Canvas& canvas) {
  return {canvas.at(0, -4, -2), canvas.at(0, 4, -2), canvas.at(8, 0, 6)};
}

TEST_CASE("each primitive takes the viewport, scissor and depth range that it names") {
  on_every_device([](TestDevice& device) {
    const Columns columns;
    const Canvas canvas(device, {.width = 16, .height = 2, .depth_stencil = float_depth});
    canvas.draw({.positions = {{-1, -1, 2, 1}, {-1, 3, 2, 1}, {3, -1, 2, 1}},
                 .instances = 16,
                 .vertex = viewport_by_instance,
                 .fragment = shows_viewport,
                 .state = {.depth_clamp = true, .depth_test = VK_COMPARE_OP_LESS, .viewport_info = &columns.info}});
    CHECK(canvas.digits() == art("fedcba987654321. .e.c.a.8.6.4.2.."));
    const std::vector<float> depths = canvas.depths();
    for (uint32_t i = 0; i < 16; ++i) CHECK(depths[15 - i] == i / 16.0F);
  });
}

TEST_CASE("setting some viewports leaves the others, and earlier draws, as they were") {
  on_every_device([](TestDevice& device) {
    const Columns columns;
    const Canvas canvas(device, {.width = 16, .height = 2});
    canvas.draw({.vertex = viewport_by_instance,
                 .fragment = shows_viewport,
                 .state = {.dynamic = {VK_DYNAMIC_STATE_VIEWPORT}, .viewport_info = &columns.info},
                 .record = [&](Commands& commands) {
                   vkCmdSetViewport(commands.handle(), 0, 16, columns.viewports.data());
                   commands.draw(3, 3);
                   vkCmdSetViewport(commands.handle(), 2, 1, &columns.viewports[15]);
                   commands.draw(3, 4);
                 }});
    CHECK(canvas.digits() == art("2...........321. 2............2.."));
  });
}

TEST_CASE("where a triangle's vertices name different viewports, the provoking one decides") {
  on_every_device([](TestDevice& device) {
    const Columns columns;
    const Canvas canvas(device, {.width = 16, .height = 2});
    canvas.draw({.vertex = R"(#extension GL_ARB_shader_viewport_layer_array : require
                              layout(location = 0) in vec4 position;
                              void main() { gl_Position = position; gl_ViewportIndex = 2 + 6 * gl_VertexIndex; })",
                 .fragment = shows_viewport,
                 .state = {.viewport_info = &columns.info}});
    CHECK(canvas.digits() == art(".............2.. .............2.."));
  });
}

TEST_CASE("clipping to the depth planes is switched apart from clamping") {
  VkPhysicalDeviceDepthClipEnableFeaturesEXT features = {
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DEPTH_CLIP_ENABLE_FEATURES_EXT};
  on_every_device(
      {.extensions = {VK_EXT_DEPTH_CLIP_ENABLE_EXTENSION_NAME}, .features = &features}, [](TestDevice& device) {
        for (const bool clips : {false, true}) {
          const VkPipelineRasterizationDepthClipStateCreateInfoEXT clipping = {
              VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_DEPTH_CLIP_STATE_CREATE_INFO_EXT, nullptr, 0, clips};
          const Canvas canvas(device, {.width = 4, .height = 1});
          canvas.draw({.positions = slope(canvas), .state = {.depth_clamp = clips, .rasterization_next = &clipping}});
          CHECK(canvas.coverage() == art(clips ? "..#." : "####"));
        }
      });
}

TEST_CASE("the view volume may start at a depth of minus one") {
  VkPhysicalDeviceDepthClipControlFeaturesEXT features = {
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DEPTH_CLIP_CONTROL_FEATURES_EXT};
  on_every_device(
      {.extensions = {VK_EXT_DEPTH_CLIP_CONTROL_EXTENSION_NAME}, .features = &features}, [](TestDevice& device) {
        const VkPipelineViewportDepthClipControlCreateInfoEXT control = {
            VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_DEPTH_CLIP_CONTROL_CREATE_INFO_EXT, nullptr, VK_TRUE};
        const VkRect2D whole = {{}, {4, 1}};
        const VkViewport viewport = viewport_of(whole);
        const VkPipelineViewportStateCreateInfo info = {
            VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, &control, 0, 1, &viewport, 1, &whole};
        const Canvas canvas(device, {.width = 4, .height = 1});
        canvas.draw({.positions = slope(canvas), .fragment = shows_depth, .state = {.viewport_info = &info}});
        CHECK(canvas.digits(4) == art(".13."));
      });
}

TEST_CASE("unrestricted depths keep their values and their order, but in a fixed-point format") {
  on_every_device({.extensions = {VK_EXT_DEPTH_RANGE_UNRESTRICTED_EXTENSION_NAME}}, [](TestDevice& device) {
    const auto draw = [](const Canvas& canvas, std::optional<std::array<float, 2>> bounds = {}) {
      canvas.draw({.positions = {canvas.at(0, -4, 0), canvas.at(0, 4, 0), canvas.at(8, 0, 2)},
                   .fragment = shows_depth,
                   .state = {.viewport = VkViewport{0, 0, 4, 1, -4, 4},
                             .depth_test = bounds ? VK_COMPARE_OP_ALWAYS : VK_COMPARE_OP_GREATER,
                             .depth_bounds = bounds}});
    };
    const Canvas floats(device, {.width = 4, .height = 1, .depth_stencil = float_depth, .clear_depth_stencil = {-2}});
    draw(floats);
    CHECK(floats.depths() == std::vector<float>{-2, -1, 1, 3});
    CHECK(floats.pixel(3, 0).x == 3);
    draw(floats, {{-1.5F, 5}});
    CHECK(floats.depths()[0] == -2);
    draw(floats, {{-2.5F, -1.5F}});
    CHECK(floats.depths()[0] == -3);

    const Canvas fixed(device, {.width = 4, .height = 1, .depth_stencil = VK_FORMAT_D16_UNORM});
    draw(fixed, {{1.5F, 2}});
    CHECK(fixed.depths() == std::vector<float>{1, 1, 1, 1});
    draw(fixed, {{-1, 2}});
    CHECK(fixed.depths() == std::vector<float>{0, 0, 1, 1});
  });
}

}  // namespace
}  // namespace scoria::driver_test
