// Which pixels a primitive covers, by the specification's chapters on drawing, vertex post-processing and
// rasterization.
#include <fmt/core.h>

#include <string>
#include <vector>

#include "tests/icd/canvas.h"

namespace scoria::driver_test {
namespace {

constexpr uint32_t restart = UINT32_MAX;
constexpr VkPrimitiveTopology points = VK_PRIMITIVE_TOPOLOGY_POINT_LIST;
constexpr VkPrimitiveTopology lines = VK_PRIMITIVE_TOPOLOGY_LINE_LIST;
constexpr VkPrimitiveTopology line_strip = VK_PRIMITIVE_TOPOLOGY_LINE_STRIP;
constexpr VkPrimitiveTopology strip = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP;
constexpr VkPrimitiveTopology fan = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_FAN;
constexpr VkCullModeFlags back = VK_CULL_MODE_BACK_BIT;
constexpr VkCullModeFlags front = VK_CULL_MODE_FRONT_BIT;

struct Corner {
  float x, y;  // In pixels.
  float depth = 0.5F;
  float w = 1;
};
using Corners = std::vector<Corner>;

// On 8 x 4 pixels. Each primitive adds the number of its provoking vertex, counted from 1, to what it covers.
struct Case {
  const char* name;
  const char* expected;
  Corners corners;
  GraphicsOptions state;
  Words indices;
  const char* glsl = "";  // Ends the vertex shader.
  uint32_t instances = 1;
};

const char* const nothing = "........ ........ ........ ........";
const char* const everything = "11111111 11111111 11111111 11111111";
const Corners all_over = {{0, 0}, {0, 8}, {16, 0}};
// The first four vertices make a square, and the last four another.
const Corners ladder = {{0, 0}, {0, 4}, {4, 0}, {4, 4}, {8, 0}, {8, 4}};

void draw(const TestDevice& device, const Canvas& canvas, const Case& test) {
  Drawing drawing{.positions = {},
                  .instances = test.instances,
                  .vertex = fmt::format(R"(
                    layout(location = 0) in vec4 position;
                    layout(location = 0) flat out float number;
                    void main() {{ gl_Position = position; gl_PointSize = 1; number = gl_VertexIndex + 1; {} }})",
                                        test.glsl),
                  .fragment = R"(
                    layout(location = 0) flat in float number;
                    layout(location = 0) out vec4 color;
                    void main() { color = vec4(number); })",
                  .state = test.state};
  for (const auto& [x, y, depth, w] : test.corners) drawing.positions.push_back(canvas.at(x, y, depth, w));
  drawing.state.blends = {blend(VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_ONE)};
  if (test.indices.empty()) return canvas.draw(drawing);

  // Half of the sum comes from each size of index.
  const Buffer narrow = Buffer::holding(device, std::vector<uint16_t>(test.indices.begin(), test.indices.end()));
  drawing.indices = test.indices;
  drawing.state.blends = {blend(VK_BLEND_FACTOR_CONSTANT_COLOR, VK_BLEND_FACTOR_ONE)};
  drawing.state.blend_constants = {0.5F, 0.5F, 0.5F, 0.5F};
  drawing.record = [&](Commands& commands) {
    commands.draw_indexed(test.indices.size());
    commands.bind_indices(narrow, VK_INDEX_TYPE_UINT16).draw_indexed(test.indices.size());
  };
  canvas.draw(drawing);
}

void check(const std::vector<Case>& cases) {
  on_every_device([&](TestDevice& device) {
    for (const Case& test : cases) {
      INFO(std::string(test.name));
      const Canvas canvas(device, {.width = 8, .height = 4});
      draw(device, canvas, test);
      CHECK(canvas.digits() == art(test.expected));
    }
  });
}

TEST_CASE("a pixel's centre on an edge belongs to the triangle whose top or left edge that is") {
  check({
      {"a right edge", "111..... 11...... 1....... ........", {{0, 0}, {0, 4}, {4, 0}}},
      {"a left edge", "...1.... ..11.... .111.... 1111....", {{4, 0}, {0, 4}, {4, 4}}},
      {"the other winding", "...1.... ..11.... .111.... 1111....", {{4, 0}, {4, 4}, {0, 4}}},
      {"a square through centres",
       ".11..... .12..... ........ ........",
       {{1.5, 0.5}, {1.5, 2.5}, {3.5, 0.5}, {3.5, 2.5}},
       {.topology = strip}},
      {"a sliver between centres", nothing, {{0, 0.625}, {0, 1.375}, {8, 1}}},
      {"a speck on a centre", "........ ..1..... ........ ........", {{2.375, 1.375}, {2.375, 1.75}, {2.75, 1.375}}},
      {"no area", nothing, {{0.5, 0.5}, {2.5, 2.5}, {3.5, 3.5}}},
  });
}

TEST_CASE("each topology has its order of vertices, its provoking vertex and its restart") {
  const Corners spokes = {{4, 0}, {0, 0}, {0, 4}, {4, 4}, {8, 4}};
  const Corners row = {{0.25, 0.5}, {2.25, 0.5}, {4.25, 0.5}, {6.25, 0.5}, {7.25, 0.5}};
  check({
      {"a list, with two left over", "1114.... 1144.... 1444.... 4444....", ladder, {}, {0, 1, 2, 3, 2, 1, 4, 5}},
      {"a strip", "11123334 11223344 12223444 22224444", ladder, {.topology = strip, .cull_mode = back}},
      {"a strip that restarts",
       "111.3334 11..3344 1...3444 ....4444",
       ladder,
       {.topology = strip, .primitive_restart = true, .cull_mode = back},
       {restart, 0, 1, 2, restart, restart, 4, 1, restart, 2, 3, 4, 5, restart}},
      {"a fan", "2223.... 22334... 233344.. 3333444.", spokes, {.topology = fan, .cull_mode = back}},
      {"a fan that restarts round another hub",
       "2223.... 22335... 233355.. 3333555.",
       spokes,
       {.topology = fan, .primitive_restart = true, .cull_mode = back},
       {0, 1, 2, 3, restart, 3, 4, 0}},
      {"lines", "11..33.. ........ ........ ........", row, {.topology = lines}},
      {"a line strip", "1122334. ........ ........ ........", row, {.topology = line_strip}},
      {"a line strip that restarts",
       "11..334. ........ ........ ........",
       row,
       {.topology = line_strip, .primitive_restart = true},
       {0, 1, restart, 2, 3, 4}},
      {"points", "1.2.3.45 ........ ........ ........", row, {.topology = points}},
      {"instances, which share no primitive",
       "1..2..3. ........ ........ ........",
       {{0, 0}, {0, 1.5}, {1.5, 0}},
       {.topology = strip},
       {},
       "gl_Position.x += 0.75 * gl_InstanceIndex; number = gl_InstanceIndex + 1;",
       3},
  });
}

TEST_CASE("primitives are clipped to the view volume, and keep their flat values") {
  const Corners ramp = {{0, 2, -0.5}, {8, -100, 1.5}, {8, 100, 1.5}};
  const Corners line_ramp = {{0, 0.5, -0.5625}, {8, 0.5, 1.4375}};
  check({
      {"near and far", "..1111.. ..1111.. ..1111.. ..1111..", ramp},
      {"another provoking vertex", "..3333.. ..3333.. ..3333.. ..3333..", ramp, {}, {2, 0, 1}},
      {"depth clamp", everything, ramp, {.depth_clamp = true}},
      {"on the near plane", everything, {{0, 0, 0}, {0, 8, 0}, {16, 0, 0}}},
      {"on the far plane", everything, {{0, 0, 1}, {0, 8, 1}, {16, 0, 1}}},
      {"a floor that passes the eye",
       "........ ........ ........ 11111111",
       {{-200, 3, 0.5, 2}, {200, 3, 0.5, 2}, {4, 0, 2, -1}}},
      {"behind the eye", nothing, {{0, 0, 0.5, -1}, {0, 8, 0.5, -1}, {16, 0, 0.5, -1}}},
      {"far outside on every side", everything, {{-1e6, -1e6}, {-1e6, 3e6}, {3e6, -1e6}}},
      {"beside the view", nothing, {{9, 0}, {9, 8}, {16, 0}}},
      {"each corner beyond another side", everything, {{-50, -1}, {4, 100}, {50, -1}}},
      {"one edge in view", "....1111 ....1111 ....1111 ....1111", {{4, -1e5}, {4, 1e5}, {1e5, 2}}},
      {"a line", "..1111.. ........ ........ ........", line_ramp, {.topology = lines}},
      {"a long line", "........ 11111111 ........ ........", {{-1e5, 1.5}, {1e5, 1.5}}, {.topology = lines}},
      {"a long wide line that reaches in",
       "11111111 ........ ........ ........",
       {{-1e5, -0.5}, {1e5, -0.5}},
       {.topology = lines, .line_width = 3}},
      {"huge, and clamped from beyond the far plane",
       everything,
       {{-1e6, -1e6, 2}, {-1e6, 3e6, 2}, {3e6, -1e6, 2}},
       {.depth_clamp = true}},
      {"points",
       ".2...... ........ ........ ........",
       {{0.5, 0.5, -0.1}, {1.5, 0.5}, {2.5, 0.5, 1.1}},
       {.topology = points}},
  });
}

TEST_CASE("clip distances cut primitives, and cull distances drop those that are wholly outside one") {
  const char* const right_half = "gl_ClipDistance[0] = position.x;";
  check({
      {"two planes",
       "........ ........ ....1111 ....1111",
       all_over,
       {},
       {},
       "gl_ClipDistance[0] = position.x; gl_ClipDistance[1] = position.y;"},
      {"the eighth plane",
       "11...... 11...... 11...... 11......",
       all_over,
       {},
       {},
       "gl_ClipDistance[0] = gl_ClipDistance[1] = gl_ClipDistance[2] = gl_ClipDistance[3] = gl_ClipDistance[4] = 1;"
       "gl_ClipDistance[5] = gl_ClipDistance[6] = 1; gl_ClipDistance[7] = -0.5 - position.x;"},
      {"a distance of 0", everything, all_over, {}, {}, "gl_ClipDistance[0] = 0;"},
      {"a line",
       "....111. ........ ........ ........",
       {{0.25, 0.5}, {7.25, 0.5}},
       {.topology = lines},
       {},
       right_half},
      {"points", ".....2.. ........ ........ ........", {{1.5, 0.5}, {5.5, 0.5}}, {.topology = points}, {}, right_half},
      {"culling",
       "....3334 ....3344 ....3444 ....4444",
       ladder,
       {.topology = strip},
       {},
       "gl_CullDistance[0] = position.x - 0.5;"},
      {"each vertex outside some plane",
       everything,
       all_over,
       {},
       {},
       "gl_CullDistance[0] = position.x; gl_CullDistance[1] = -position.x;"},
  });
}

TEST_CASE("points are squares, lines are rectangles, and polygon modes draw a triangle as either") {
  const Corners triangle = {{0.5, 0.5}, {0.5, 3.5}, {7.5, 3.5}};
  const VkRect2D at_bottom_edge = {{1, 2}, {2, 2}};
  check({
      {"size 2", "........ ...11... ...11... ........", {{4, 2}}, {.topology = points}, {}, "gl_PointSize = 2;"},
      {"size 3 in a corner",
       "11...... 11...... ........ ........",
       {{0.5, 0.5}},
       {.topology = points},
       {},
       "gl_PointSize = 3;"},
      {"upright", "..1..... ..1..... ..1..... ........", {{2.5, 0.25}, {2.5, 3.25}}, {.topology = lines}},
      {"no length", nothing, {{2.5, 1.5}, {2.5, 1.5}}, {.topology = lines}},
      {"never culled",
       ".111.... ........ ........ ........",
       {{1.25, 0.5}, {4.25, 0.5}},
       {.topology = lines, .cull_mode = front | back}},
      {"wide", ".1111... .1111... .1111... ........", {{1.25, 1.5}, {5.25, 1.5}}, {.topology = lines, .line_width = 3}},
      {"wide and slanted",
       "...1.... ..111... ...111.. ....1...",
       {{2.75, 0.75}, {5.25, 3.25}},
       {.topology = lines, .line_width = 2}},
      {"corners", "1....... ........ ........ 1......1", triangle, {.polygon_mode = VK_POLYGON_MODE_POINT}},
      {"edges",
       "........ ........ ........ .11.....",
       triangle,
       {.scissor = at_bottom_edge, .polygon_mode = VK_POLYGON_MODE_LINE}},
      {"culled edges", nothing, triangle, {.polygon_mode = VK_POLYGON_MODE_LINE, .cull_mode = front}},
  });
}

TEST_CASE("culling, the viewport and the scissor decide what is left") {
  const Corners left = {{0, 0}, {0, 4}, {4, 0}};
  const char* const first = "111..... 11...... 1....... ........";
  const char* const others = "....3334 ....3344 ....3444 ....4444";
  const Words mixed = {0, 1, 2, 3, 4, 5, 2, 4, 3};  // The first is counter-clockwise, and the others clockwise.
  check({
      {"back faces", first, ladder, {.cull_mode = back}, mixed},
      {"front faces", others, ladder, {.cull_mode = front}, mixed},
      {"clockwise fronts", others, ladder, {.cull_mode = back, .front_face = VK_FRONT_FACE_CLOCKWISE}, mixed},
      {"both", nothing, ladder, {.cull_mode = front | back}, mixed},
      {"discard", nothing, all_over, {.rasterizer_discard = true}},
      {"a negative height, which turns faces over",
       "........ 1....... 11...... 111.....",
       left,
       {.viewport = VkViewport{0, 4, 8, -4, 0, 1}, .cull_mode = front}},
      {"a small viewport", "........ ..1111.. ..1111.. ........", all_over, {.viewport = VkViewport{2, 1, 4, 2, 0, 1}}},
      {"a viewport that overhangs", first, {{4, 2}, {4, 4}, {6, 2}}, {.viewport = VkViewport{-8, -4, 16, 8, 0, 1}}},
      {"a scissor", "........ ...111.. ........ ........", all_over, {.scissor = VkRect2D{{3, 1}, {3, 1}}}},
      {"a scissor that overhangs",
       "........ ........ ........ .......1",
       all_over,
       {.scissor = VkRect2D{{7, 3}, {1 << 30, 1 << 30}}}},
      {"an empty scissor", nothing, all_over, {.scissor = VkRect2D{{3, 1}, {0, 2}}}},
  });
}

TEST_CASE("four samples lie at the standard places, and each is covered on its own") {
  constexpr Corner places[] = {{0.375, 0.125}, {0.875, 0.375}, {0.125, 0.625}, {0.625, 0.875}};
  on_every_device([&](TestDevice& device) {
    // The pixel in column `place` of row `sample` has a speck on that place, and keeps only that sample.
    const Canvas specks(device, {.samples = VK_SAMPLE_COUNT_4_BIT});
    for (uint32_t sample = 0; sample < 4; ++sample) {
      Drawing drawing{.positions = {}, .state = {.sample_mask = 1U << sample}};
      for (uint32_t place = 0; place < 4; ++place) {
        const float x = place + places[place].x - 0.0625F;
        const float y = sample + places[place].y - 0.0625F;
        drawing.positions.insert(drawing.positions.end(),
                                 {specks.at(x, y), specks.at(x + 0.1875F, y), specks.at(x, y + 0.1875F)});
      }
      specks.draw(drawing);
    }
    CHECK(specks.digits(4) == art("1... .1.. ..1. ...1"));

    const Canvas edges(device, {.samples = VK_SAMPLE_COUNT_4_BIT});
    edges.draw({.positions = {edges.at(0.25, 0), edges.at(0.25, 2.5), edges.at(2.75, 0), edges.at(2.75, 2.5)},
                .state = {.topology = strip}});
    CHECK(edges.digits(4) == art("343. 343. 221. ...."));
  });
}

TEST_CASE("a vertex shader chooses each primitive's layer") {
  on_every_device([](TestDevice& device) {
    const Canvas canvas(device, {.width = 4, .height = 1, .layers = 3});
    canvas.draw({.positions = {canvas.at(0.5, 0.5)},
                 .instances = 4,
                 .vertex = R"(
                   #extension GL_ARB_shader_viewport_layer_array : require
                   layout(location = 0) in vec4 position;
                   void main() {
                     gl_Position = position + vec4(0.5 * gl_InstanceIndex, 0, 0, 0);
                     gl_PointSize = 1;
                     gl_Layer = (gl_InstanceIndex + 2) % 3;
                   })",
                 .state = {.topology = points}});
    CHECK(canvas.coverage() == art(".#.. ..#. #..#"));
  });
}

}  // namespace
}  // namespace scoria::driver_test
