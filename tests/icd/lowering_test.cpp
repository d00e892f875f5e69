// The passes that a pipeline's state or SCORIA_OPTIONS drives, seen in the pixels that it draws.
#include <fmt/core.h>

#include <algorithm>

#include "tests/icd/canvas.h"

namespace scoria::driver_test {
namespace {

constexpr VkFormat rgba32f = VK_FORMAT_R32G32B32A32_SFLOAT;
constexpr VkFormat rgba8 = VK_FORMAT_R8G8B8A8_UNORM;

std::string writing(std::string_view color) {
  return fmt::format("layout(location = 0) out vec4 color; void main() {{ color = {}; }}", color);
}

TEST_CASE("each colour reaches its own attachment, past unused, masked and absent ones") {
  on_every_device({.validation = false}, [](TestDevice& device) {
    const Canvas canvas(device, {.colors = {rgba32f, rgba32f, rgba32f, rgba32f}});
    Rendering rendering = canvas.rendering();
    rendering.colors[0] = {};
    GraphicsOptions state = {.viewport = viewport_of(rendering.area),
                             .scissor = rendering.area,
                             .blends = {no_blend, no_blend, Blend{}, no_blend}};
    state.render_to(rendering);
    const GraphicsPipeline pipeline(device, vertex_glsl(R"(
      void main() { gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1, 0, 1); })"),
                                    fragment_glsl(R"(
      layout(location = 0) out vec4 colors[5];
      void main() { for (int i = 0; i < 5; ++i) colors[i] = vec4(10 + i); })"),
                                    state);
    Commands(device).begin(rendering).bind(pipeline, {}).draw(3).end().run();
    CHECK(canvas.pixel(1, 1, 0) == Vec4{});
    CHECK(canvas.pixel(1, 1, 1) == Vec4{11, 11, 11, 11});
    CHECK(canvas.pixel(1, 1, 2) == Vec4{});
    CHECK(canvas.pixel(1, 1, 3) == Vec4{13, 13, 13, 13});
  });
}

TEST_CASE("alpha-to-coverage reads location 0 although nothing is written there") {
  on_every_device([](TestDevice& device) {
    const Canvas canvas(device, {.width = 2, .height = 1, .colors = {rgba8, rgba8}, .samples = VK_SAMPLE_COUNT_4_BIT});
    canvas.draw({.fragment = R"(
      layout(location = 0) out vec4 first;
      layout(location = 1) out vec4 second;
      void main() { first = vec4(gl_FragCoord.x > 1); second = vec4(1, 1, 1, gl_FragCoord.x < 1); })",
                 .state = {.alpha_to_coverage = true, .blends = {Blend{}}}});
    CHECK(canvas.pixels(0) == std::vector<Vec4>(2));
    CHECK(canvas.pixels(1) == std::vector<Vec4>{{}, {1, 1, 1, 0}});
  });
}

TEST_CASE("a colour is clamped before it blends into a UNORM attachment, and not into a float one") {
  on_every_device([](TestDevice& device) {
    const Canvas canvas(device, {.colors = {rgba8, rgba32f, rgba8}, .clear_color = {{0.4F, 0.4F, 0.4F, 0.4F}}});
    const Blend scaled = blend(VK_BLEND_FACTOR_DST_COLOR, VK_BLEND_FACTOR_ONE);
    canvas.draw({.fragment = R"(
      layout(location = 0) out vec4 colors[3];
      void main() { for (int i = 0; i < 3; ++i) colors[i] = vec4(3, -1, 0.5, 1) * gl_FragCoord.w; })",
                 .state = {.blends = {Blend{}, scaled, scaled}}});
    CHECK(near(canvas.pixel(0, 0, 1), {1.6F, 0, 0.6F, 0.8F}));
    CHECK(near(canvas.pixel(0, 0, 2), {0.8F, 0.4F, 0.6F, 0.8F}, 1.5F / 255));
  });
}

TEST_CASE("clamp_color clamps the colours of float attachments, and leaves integers and depth alone") {
  const ScopedVariable option("SCORIA_OPTIONS", "clamp_color");
  on_every_device([](TestDevice& device) {
    const Canvas canvas(device, {.colors = {rgba32f, VK_FORMAT_R32_UINT}, .depth_stencil = VK_FORMAT_D32_SFLOAT});
    canvas.draw({.fragment = R"(
      layout(location = 0) out vec4 color;
      layout(location = 1) out uint number;
      void main() { color = vec4(3, -1, 0.5, 1); number = 0xc0000000u; gl_FragDepth = 0.25; })",
                 .state = {.depth_test = VK_COMPARE_OP_ALWAYS}});
    CHECK(canvas.pixel(0, 0) == Vec4{1, 0, 0.5F, 1});
    CHECK(canvas.color(1).read<uint32_t>()[0] == 0xc0000000);
    CHECK(canvas.depths()[0] == 0.25F);
  });
}

TEST_CASE("point_sprite gives the chosen inputs of a point its own coordinates, and changes no triangle") {
  const ScopedVariable option("SCORIA_OPTIONS", "point_sprite=0x2");
  on_every_device([](TestDevice& device) {
    const Canvas canvas(device, {.width = 2, .height = 2, .colors = {rgba32f, rgba32f}});
    Drawing drawing = {.vertex = R"(
      layout(location = 0) in vec4 position;
      layout(location = 0) out vec4 places[2];
      void main() { gl_Position = position; gl_PointSize = 2; places[0] = vec4(5); places[1] = vec4(7); })",
                       .fragment = R"(
      layout(location = 0) in vec4 places[2];
      layout(location = 0) out vec4 colors[2];
      void main() { colors = places; })"};
    canvas.draw(drawing);
    CHECK(canvas.pixel(1, 0, 1) == Vec4{7, 7, 7, 7});

    drawing.positions = {canvas.at(1, 1)};
    drawing.state.topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST;
    canvas.draw(drawing);
    CHECK(canvas.pixel(1, 0, 0) == Vec4{5, 5, 5, 5});
    CHECK(near(canvas.pixel(1, 0, 1), {0.75F, 0.25F, 0, 1}));
    CHECK(near(canvas.pixel(0, 1, 1), {0.25F, 0.75F, 0, 1}));
  });
}

TEST_CASE("point size is killed for triangles, and stays for points of the same shaders") {
  on_every_device([](TestDevice& device) {
    const auto picture = [&](VkPrimitiveTopology topology, VkPolygonMode mode) {
      const Canvas canvas(device, {.width = 6, .height = 4});
      canvas.draw({.positions = {canvas.at(1, 1), canvas.at(5, 1), canvas.at(1, 3)},
                   .vertex = R"(
        layout(location = 0) in vec4 position;
        layout(location = 0) out float size;
        void main() { gl_Position = position; gl_PointSize = 2 * position.w; size = gl_PointSize; })",
                   .fragment = "layout(location = 0) in float size;" + writing("vec4(size)"),
                   .state = {.topology = topology, .polygon_mode = mode}});
      return canvas.digits();
    };
    CHECK(picture(VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST, VK_POLYGON_MODE_FILL) == art("...... .222.. .2.... ......"));
    const std::string points = art("22..22 22..22 22.... 22....");
    CHECK(picture(VK_PRIMITIVE_TOPOLOGY_POINT_LIST, VK_POLYGON_MODE_FILL) == points);
    CHECK(picture(VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST, VK_POLYGON_MODE_POINT) == points);
  });
}

TEST_CASE("linking keeps the values of constant, duplicate and scattered outputs") {
  on_every_device([](TestDevice& device) {
    const Canvas canvas(device, {.width = 4, .height = 1});
    canvas.draw({.vertex = R"(
      layout(location = 0) in vec4 position;
      layout(location = 1) out vec2 constant;
      layout(location = 3) out vec3 unread;
      layout(location = 4) out float x;
      layout(location = 7, component = 2) out float same_x;
      layout(location = 9) flat out float flat_x;
      void main() {
        gl_Position = position;
        constant = vec2(3, 9);
        unread = position.xyz;
        x = same_x = flat_x = position.x;
      })",
                 .fragment = R"(
      layout(location = 1) in vec2 constant;
      layout(location = 4) in float x;
      layout(location = 7, component = 2) in float same_x;
      layout(location = 9) flat in float flat_x;)" +
                             writing("vec4(constant.y, x, same_x, flat_x)")});
    CHECK(near(canvas.pixel(0, 0), {9, -0.75F, -0.75F, -1}));
    CHECK(near(canvas.pixel(2, 0), {9, 0.25F, 0.25F, -1}));
  });
}

TEST_CASE("an invariant position has the same bits whatever else its shader computes") {
  on_every_device([](TestDevice& device) {
    const Canvas canvas(device, {.width = 8, .height = 8, .depth_stencil = VK_FORMAT_D32_SFLOAT});
    const auto vertex = [](std::string_view other) {
      return fmt::format(R"(
        layout(location = 0) in vec4 position;
        layout(location = 0) out vec2 other;
        invariant gl_Position;
        void main() {{
          float divisor = position.z + 3;
          float product = position.z * position.z;
          gl_Position = vec4(position.xy, (product - 0.49) * 1e5 + 1 / divisor + position.z / divisor, 1);
          other = {};
        }})",
                         other);
    };
    const std::vector<Vec4> positions = {{-1, -1, 0.700001F, 1}, {-1, 3, 0.700002F, 1}, {3, -1, 0.7000005F, 1}};
    canvas.draw({.positions = positions,
                 .vertex = vertex("vec2(0)"),
                 .fragment = "",
                 .state = {.depth_test = VK_COMPARE_OP_LESS, .blends = {Blend{}}}});
    canvas.draw({.positions = positions,
                 .vertex = vertex("vec2(product, position.x / divisor + position.y / divisor)"),
                 .fragment = "layout(location = 0) in vec2 other;" + writing("vec4(1, other, 1)"),
                 .state = {.depth_test = VK_COMPARE_OP_EQUAL}});
    CHECK(std::ranges::count(canvas.coverage(), '#') == 64);
  });
}

TEST_CASE("depth is written with no fragment shader, or with one that has no effect") {
  on_every_device([](TestDevice& device) {
    for (const char* fragment : {"", "void main() {}"}) {
      const Canvas canvas(device, {.width = 1, .height = 1, .colors = {}, .depth_stencil = VK_FORMAT_D32_SFLOAT});
      canvas.draw({.fragment = fragment, .state = {.depth_test = VK_COMPARE_OP_LESS}});
      CHECK(canvas.depths() == std::vector<float>{0});
    }
  });
}

}  // namespace
}  // namespace scoria::driver_test
