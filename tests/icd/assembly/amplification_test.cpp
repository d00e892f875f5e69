// Running tessellation and geometry shaders: order, layers and views, and work much larger than a job.
#include <fmt/core.h>

#include <numeric>

#include "tests/icd/assembly/counting.h"

namespace scoria::driver_test {
namespace {

std::string sets_levels(std::string_view level) {
  return fmt::format("#define LEVEL float({})\n", level) + R"(
    layout(vertices = 1) out;
    void main() {
      for (int i = 0; i < 4; ++i) gl_TessLevelOuter[i] = LEVEL;
      for (int i = 0; i < 2; ++i) gl_TessLevelInner[i] = LEVEL;
    })";
}

constexpr const char* fills_canvas = R"(
  layout(quads, ccw) in;
  void main() { gl_Position = vec4(gl_TessCoord.xy * 2 - 1, 0, 1); })";

Drawing patches(uint32_t count, std::string_view level, const char* evaluation) {
  return {.positions = {},
          .vertex = "void main() {}",
          .control = sets_levels(level),
          .evaluation = evaluation,
          .state = {.patch_control_points = 1},
          .record = draws(count)};
}

TEST_CASE("patches of any size cover each pixel once") {
  on_every_device(cpu_only, [](TestDevice& device) {
    const Canvas canvas(device, {.width = 150, .height = 70});
    Drawing drawing = patches(10, "gl_PrimitiveID * 7.1", fills_canvas);  // The first is discarded.
    drawing.state.blends = {blend(VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_ONE)};
    canvas.draw(drawing);
    CHECK(std::ranges::count(canvas.pixels(), Vec4{9, 9, 9, 9}) == 150 * 70);
  });
}

TEST_CASE("a level that is never written is 0, whatever was drawn before") {
  on_every_device(cpu_only, [](TestDevice& device) {
    const Canvas canvas(device, {.width = 2, .height = 1});
    Drawing drawing = patches(1, "5", fills_canvas);
    drawing.state.blends = {blend(VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_ONE)};
    canvas.draw(drawing);
    drawing.control = "layout(vertices = 1) out; void main() { gl_TessLevelOuter[0] = 1; }";
    canvas.draw(drawing);
    CHECK(canvas.digits() == art("11"));
  });
}

TEST_CASE("a draw whose stages do not take its primitives is refused when it is recorded") {
  on_every_device({.validation = false, .emulated_too = false}, [](TestDevice& device) {
    const auto refuses = [&](const Drawing& drawing, const char* cause) {
      CHECK_THROWS_WITH(Canvas(device).draw(drawing), doctest::Contains("vkEndCommandBuffer"));
      device.instance.expect_message(cause);
    };
    const char* takes_lines = "layout(lines) in; layout(points, max_vertices = 1) out; void main() { EmitVertex(); }";
    refuses({.state = {.topology = VK_PRIMITIVE_TOPOLOGY_PATCH_LIST}}, "patches need tessellation shaders");
    refuses({.geometry = takes_lines}, "takes 2 vertices, but the topology's primitives have 3");
    Drawing tessellated = patches(1, "1", fills_canvas);
    tessellated.geometry = takes_lines;
    refuses(tessellated, "takes 2 vertices, but the tessellator's primitives have 3");
  });
}

TEST_CASE("the domain's origin turns the winding over") {
  on_every_device(cpu_only, [](TestDevice& device) {
    for (const auto origin : {VK_TESSELLATION_DOMAIN_ORIGIN_UPPER_LEFT, VK_TESSELLATION_DOMAIN_ORIGIN_LOWER_LEFT}) {
      const VkPipelineTessellationDomainOriginStateCreateInfo state = {
          VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_DOMAIN_ORIGIN_STATE_CREATE_INFO, nullptr, origin};
      const Canvas canvas(device, {.width = 2, .height = 1});
      Drawing drawing = patches(1, "3", fills_canvas);
      drawing.state.cull_mode = VK_CULL_MODE_BACK_BIT;
      drawing.state.tessellation_next = &state;
      canvas.draw(drawing);
      CHECK(canvas.coverage() == art(origin == VK_TESSELLATION_DOMAIN_ORIGIN_UPPER_LEFT ? "##" : ".."));
    }
  });
}

TEST_CASE("the number of control points may be set by a command, and a restart cuts a patch short") {
  with_feedback([](TestDevice& device) {
    const Drawing drawing = {
        .positions = {},
        .indices = {1, 2, 3, ~0U, 4, 5, 6},
        .vertex = passes_index,
        .control = R"(
          layout(vertices = 1) out;
          layout(location = 0) in uint index[];
          layout(location = 0) patch out uint digits;
          void main() {
            digits = 0;
            for (int i = 0; i < gl_PatchVerticesIn; ++i) digits = digits * 10 + index[i];
            gl_TessLevelOuter[0] = gl_TessLevelOuter[1] = 1;
          })",
        .evaluation = R"(
          layout(isolines) in;
          layout(location = 0) patch in uint digits;
          layout(location = 0, xfb_offset = 0) out uint word;
          void main() { word = gl_TessCoord.x == 0 ? gl_PrimitiveID : digits; })",
        .state = {.primitive_restart = true, .dynamic = {VK_DYNAMIC_STATE_PATCH_CONTROL_POINTS_EXT}},
        .record = [](Commands& commands) {
          for (const uint32_t points : {2, 3}) {
            vkCmdSetPatchControlPointsEXT(commands.handle(), points);
            commands.draw_indexed(7);
          }
        }};
    CHECK(captured(device, drawing) == Words{0, 12, 1, 45, 0, 123, 1, 456});
  });
}

TEST_CASE("patches come out in order and alike for any number of threads") {
  std::vector<Words> results;
  for (const char* threads : {"1", "5"}) {
    const ScopedVariable variable("SCORIA_THREADS", threads);
    with_feedback([&](TestDevice& device) {
      const Drawing drawing = patches(30'000, "gl_PrimitiveID % 1000 == 7 ? 64 : 1", R"(
        layout(quads, point_mode) in;
        layout(location = 0, xfb_offset = 0) out uint word;
        void main() {
          word = gl_PrimitiveID << 16 | uint(gl_TessCoord.x * 64) << 8 | uint(gl_TessCoord.y * 64);
          gl_PointSize = 1;
        })");
      results.push_back(captured(device, drawing, 1 << 18));
    });
  }
  CHECK(results[0] == results[1]);
  Words& words = results[0];
  CHECK(words.size() == 30 * 65 * 65 + 29'970 * 4);
  CHECK(std::ranges::is_sorted(words, {}, [](uint32_t word) { return word >> 16; }));
  std::ranges::sort(words);
  CHECK(std::ranges::adjacent_find(words) == words.end());
}

TEST_CASE("the most that a geometry shader can emit comes out in order") {
  with_feedback([](TestDevice& device) {
    Words expected(19 * 32 * 256);
    std::iota(expected.begin(), expected.end(), 0);
    const Drawing drawing = {.positions = {},
                             .vertex = passes_index,
                             .geometry = R"(
                               layout(points, invocations = 32) in;
                               layout(points, max_vertices = 256) out;
                               layout(location = 0) in uint index[];
                               layout(location = 0, xfb_offset = 0) out uint word;
                               void main() {
                                 for (int i = 0; i < 256; ++i) {
                                   word = (index[0] * 32 + gl_InvocationID) * 256 + i;
                                   gl_PointSize = 1;
                                   EmitVertex();
                                 }
                               })",
                             .state = {.topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST},
                             .record = draws(19)};
    CHECK(captured(device, drawing, expected.size() + 1) == expected);
  });
}

TEST_CASE("emitted strips keep their winding, and one that is too short is dropped") {
  with_feedback([](TestDevice& device) {
    Drawing drawing = {.positions = {},
                       .vertex = "void main() {}",
                       .geometry = R"(
                         layout(points) in;
                         layout(triangle_strip, max_vertices = 9) out;
                         layout(location = 0, xfb_offset = 0) out uint word;
                         void main() {
                           for (int i = 0; i < 9; ++i) { word = i; EmitVertex(); if (i == 3 || i == 5) EndPrimitive(); }
                         })",
                       .state = {.topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST},
                       .record = draws(1)};
    CHECK(captured(device, drawing) == Words{0, 1, 2, 1, 3, 2, 6, 7, 8});
    drawing.state.rasterization_next = &last_provokes;
    CHECK(captured(device, drawing) == Words{0, 1, 2, 2, 1, 3, 6, 7, 8});
  });
}

TEST_CASE("after tessellation, a geometry shader chooses layers and primitive ids") {
  on_every_device(cpu_only, [](TestDevice& device) {
    const Canvas canvas(device, {.width = 3, .height = 1, .layers = 3});
    Drawing drawing = patches(2, "40", fills_canvas);
    drawing.geometry = R"(
      layout(triangles, invocations = 2) in;
      layout(triangle_strip, max_vertices = 3) out;
      void main() {
        for (int i = 0; i < 3; ++i) {
          gl_Position = gl_in[i].gl_Position;
          gl_Layer = 2 * gl_InvocationID;
          gl_PrimitiveID = 5 + gl_InvocationID;
          EmitVertex();
        }
      })";
    drawing.fragment = "layout(location = 0) out vec4 color; void main() { color = vec4(gl_PrimitiveID); }";
    drawing.state.blends = {blend(VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_ONE)};
    canvas.draw(drawing);
    CHECK(canvas.digits() == art("aaa ... ccc"));
  });
}

TEST_CASE("each view is tessellated by itself") {
  on_every_device(cpu_only, [](TestDevice& device) {
    const Canvas canvas(device, {.width = 4, .height = 1, .layers = 3, .view_mask = 5});
    canvas.draw(patches(1, "2", R"(
      #extension GL_EXT_multiview : require
      layout(quads) in;
      void main() { gl_Position = vec4(gl_TessCoord.x * (gl_ViewIndex + 1) / 2 - 1, gl_TessCoord.y * 2 - 1, 0, 1); })"));
    CHECK(canvas.coverage() == art("#... .... ###."));
  });
}

}  // namespace
}  // namespace scoria::driver_test
