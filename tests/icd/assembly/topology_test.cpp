// Which vertices make each primitive, in what order, and which of them provokes.
#include <fmt/core.h>

#include "tests/icd/assembly/counting.h"

namespace scoria::driver_test {
namespace {

std::string lists_its_corners(const char* input) {
  return fmt::format("layout({}) in;", input) + R"(
    layout(points, max_vertices = 6) out;
    layout(location = 0) in uint index[];
    layout(location = 0, xfb_offset = 0) out uint corner;
    void main() { for (int i = 0; i < index.length(); ++i) { corner = index[i]; gl_PointSize = 1; EmitVertex(); } })";
}

struct Expected {
  VkPrimitiveTopology topology;
  uint32_t vertices;
  Words first;  // With the first vertex provoking,
  Words last;   // and the last.
};

TEST_CASE("captured primitives keep their winding, and their provoking vertex at its end") {
  with_feedback([](TestDevice& device) {
    const Expected cases[] = {
        {VK_PRIMITIVE_TOPOLOGY_POINT_LIST, 2, {0, 1}, {0, 1}},
        {VK_PRIMITIVE_TOPOLOGY_LINE_STRIP, 3, {0, 1, 1, 2}, {0, 1, 1, 2}},
        {VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST, 5, {0, 1, 2}, {0, 1, 2}},
        {VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP, 4, {0, 1, 2, 1, 3, 2}, {0, 1, 2, 2, 1, 3}},
        {VK_PRIMITIVE_TOPOLOGY_TRIANGLE_FAN, 4, {1, 2, 0, 2, 3, 0}, {0, 1, 2, 0, 2, 3}},
        {VK_PRIMITIVE_TOPOLOGY_LINE_LIST_WITH_ADJACENCY, 8, {1, 2, 5, 6}, {1, 2, 5, 6}},
        {VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP_WITH_ADJACENCY, 8, {0, 2, 4, 2, 6, 4}, {0, 2, 4, 4, 2, 6}},
    };
    for (const Expected& each : cases) {
      INFO("topology ", each.topology);
      Drawing drawing = {.positions = {},
                         .vertex = captures_index,
                         .state = {.topology = each.topology},
                         .record = draws(each.vertices)};
      CHECK(captured(device, drawing) == each.first);
      drawing.state.rasterization_next = &last_provokes;
      CHECK(captured(device, drawing) == each.last);
    }
  });
}

TEST_CASE("a geometry shader sees a strip's neighbours, across jobs and at both ends") {
  with_feedback([](TestDevice& device) {
    for (const uint32_t triangles : {1, 2, 2501}) {
      Words expected;
      for (uint32_t i = 0; i < triangles; ++i) {
        const uint32_t at = 2 * i;
        const uint32_t behind = i == 0 ? 1 : at - 2;
        const uint32_t ahead = at + (i + 1 == triangles ? 5 : 6);
        const Words corners = i % 2 == 0 ? Words{at, behind, at + 2, ahead, at + 4, at + 3}
                                         : Words{at, at + 3, at + 4, ahead, at + 2, behind};
        expected.insert(expected.end(), corners.begin(), corners.end());
      }
      CHECK(captured(device,
                     {.positions = {},
                      .vertex = passes_index,
                      .geometry = lists_its_corners("triangles_adjacency"),
                      .state = {.topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP_WITH_ADJACENCY},
                      .record = draws(2 * triangles + 5)},
                     expected.size() + 6) == expected);
    }
  });
}

TEST_CASE("a geometry shader sees a fan's hub, and the neighbours of a strip of lines") {
  with_feedback([](TestDevice& device) {
    const auto corners = [&](VkPrimitiveTopology topology, const char* input) {
      return captured(device, {.positions = {},
                               .vertex = passes_index,
                               .geometry = lists_its_corners(input),
                               .state = {.topology = topology},
                               .record = draws(5)});
    };
    CHECK(corners(VK_PRIMITIVE_TOPOLOGY_TRIANGLE_FAN, "triangles") == Words{1, 2, 0, 2, 3, 0, 3, 4, 0});
    CHECK(corners(VK_PRIMITIVE_TOPOLOGY_LINE_STRIP_WITH_ADJACENCY, "lines_adjacency") == Words{0, 1, 2, 3, 1, 2, 3, 4});
  });
}

TEST_CASE("a restart in a list drops the primitive that it cuts short") {
  with_feedback([](TestDevice& device) {
    CHECK(captured(device, {.positions = {},
                            .indices = {1, 2, 3, 4, 5, ~0U, 6, 7, 8},
                            .vertex = captures_index,
                            .state = {.primitive_restart = true},
                            .record = [](Commands& commands) { commands.draw_indexed(9); }}) ==
          Words{1, 2, 3, 6, 7, 8});
  });
}

TEST_CASE("a multi-draw numbers its draws, follows its stride, and may share one vertex offset") {
  VkPhysicalDeviceMultiDrawFeaturesEXT features = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MULTI_DRAW_FEATURES_EXT};
  on_every_device({.extensions = {"VK_EXT_multi_draw"}, .features = &features}, [](TestDevice& device) {
    const Canvas canvas(device, {.width = 8, .height = 1});
    canvas.draw({.positions = {},
                 .indices = {3, 4},
                 .vertex = R"(
                   layout(location = 0) out flat int number;
                   void main() {
                     gl_Position = vec4((gl_VertexIndex + 0.5) / 4 - 1, 0, 0, 1);
                     gl_PointSize = 1;
                     number = gl_DrawID + gl_InstanceIndex;
                   })",
                 .fragment = R"(
                   layout(location = 0) in flat int number;
                   layout(location = 0) out vec4 color;
                   void main() { color = vec4(number); })",
                 .state = {.topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST},
                 .record = [](Commands& commands) {
                   const VkMultiDrawInfoEXT plain[] = {{0, 2}, {0, 8}, {2, 1}};
                   vkCmdDrawMultiEXT(commands.handle(), 2, plain, 1, 1, 2 * sizeof plain[0]);
                   const VkMultiDrawIndexedInfoEXT indexed[] = {{0, 1, 0}, {1, 1, 0}};
                   vkCmdDrawMultiIndexedEXT(commands.handle(), 2, indexed, 1, 3, sizeof indexed[0], nullptr);
                   const int32_t offset = 3;
                   vkCmdDrawMultiIndexedEXT(commands.handle(), 2, indexed, 1, 5, sizeof indexed[0], &offset);
                 }});
    CHECK(canvas.digits() == art("11234.56"));
  });
}

TEST_CASE("flat inputs come from the last vertex if the pipeline asks, and faces stay as they were") {
  VkPhysicalDeviceProvokingVertexFeaturesEXT features = {
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROVOKING_VERTEX_FEATURES_EXT};
  on_every_device({.extensions = {"VK_EXT_provoking_vertex"}, .features = &features}, [](TestDevice& device) {
    const auto picture = [&](VkPrimitiveTopology topology, const void* provoking) {
      const Canvas canvas(device, {.width = 4, .height = 1});
      canvas.draw(
          {.positions = {canvas.at(0, 0.5), canvas.at(2, 3), canvas.at(2, -3), canvas.at(4, 0.5)},
           .vertex = R"(
                     layout(location = 0) in vec4 position;
                     layout(location = 0) out flat int number;
                     void main() { gl_Position = position; number = gl_VertexIndex + 1; })",
           .fragment = R"(
                     layout(location = 0) in flat int number;
                     layout(location = 0) out vec4 color;
                     void main() { color = vec4(number); })",
           .state = {.topology = topology, .cull_mode = VK_CULL_MODE_BACK_BIT, .rasterization_next = provoking}});
      return canvas.digits();
    };
    CHECK(picture(VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP, nullptr) == art("1122"));
    CHECK(picture(VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP, &last_provokes) == art("3344"));
  });
}

}  // namespace
}  // namespace scoria::driver_test
