#include "tests/icd/assembly/counting.h"

namespace scoria::driver_test {
namespace {

constexpr VkQueryPipelineStatisticFlags geometry_statistics =
    VK_QUERY_PIPELINE_STATISTIC_GEOMETRY_SHADER_INVOCATIONS_BIT |
    VK_QUERY_PIPELINE_STATISTIC_GEOMETRY_SHADER_PRIMITIVES_BIT;
constexpr VkQueryPipelineStatisticFlags tessellation_statistics =
    VK_QUERY_PIPELINE_STATISTIC_TESSELLATION_CONTROL_SHADER_PATCHES_BIT |
    VK_QUERY_PIPELINE_STATISTIC_TESSELLATION_EVALUATION_SHADER_INVOCATIONS_BIT;
constexpr VkQueryPipelineStatisticFlags all_statistics =
    2 * VK_QUERY_PIPELINE_STATISTIC_COMPUTE_SHADER_INVOCATIONS_BIT - 1;

// It is also drawn before and after the query.
std::function<void(Commands&)> counts_draw(const QueryPool& pool, uint32_t vertices) {
  return [&pool, vertices](Commands& commands) {
    commands.draw(vertices);
    vkCmdBeginQuery(commands.handle(), pool, 0, 0);
    commands.draw(vertices);
    vkCmdEndQuery(commands.handle(), pool, 0);
    commands.draw(vertices);
  };
}

TEST_CASE("statistics count the vertices, primitives and fragments of all views in the first query") {
  on_every_device([](TestDevice& device) {
    const QueryPool pool(device, VK_QUERY_TYPE_PIPELINE_STATISTICS, 2,
                         all_statistics & ~geometry_statistics & ~tessellation_statistics);
    const Canvas canvas(device, {.width = 5, .height = 3, .layers = 2, .view_mask = 3});
    canvas.draw({.positions = {{-1, -1, 0, 1}, {-1, 3, 0, 1}, {3, -1, 0, 1}, {3, 9, 0, 1}, {9, 9, 0, 1}},
                 .state = {.topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP},
                 .record = counts_draw(pool, 5)});
    CHECK(pool.results(7) == Words{10, 6, 10, 6, 4, 30, 0, 0, 0, 0, 0, 0, 0, 0});
  });
}

TEST_CASE("statistics count a fragment shader that runs for each sample as often as it runs") {
  on_every_device([](TestDevice& device) {
    const Canvas canvas(device, {.samples = VK_SAMPLE_COUNT_4_BIT});
    for (const float shading : {0.0F, 1.0F}) {
      const QueryPool pool(device, VK_QUERY_TYPE_PIPELINE_STATISTICS, 1,
                           VK_QUERY_PIPELINE_STATISTIC_FRAGMENT_SHADER_INVOCATIONS_BIT);
      canvas.draw({.state = {.min_sample_shading = shading}, .record = counts_draw(pool, 3)});
      CHECK(pool.results(1) == Words{shading == 0 ? 16U : 64U});
    }
  });
}

TEST_CASE("statistics count the work of tessellation and geometry shaders") {
  on_every_device(cpu_only, [](TestDevice& device) {
    const QueryPool pool(device, VK_QUERY_TYPE_PIPELINE_STATISTICS, 1, geometry_statistics | tessellation_statistics);
    Canvas(device).draw({.positions = {},
                         .vertex = "void main() {}",
                         .control = R"(
                           layout(vertices = 2) out;
                           void main() { gl_TessLevelOuter[0] = gl_PrimitiveID; gl_TessLevelOuter[1] = 3; })",
                         .evaluation = "layout(isolines) in; void main() {}",
                         .geometry = R"(
                           layout(lines, invocations = 2) in;
                           layout(line_strip, max_vertices = 5) out;
                           void main() { for (int i = 0; i < 5; ++i) { gl_Position = vec4(i); EmitVertex(); } })",
                         .record = counts_draw(pool, 9)});
    CHECK(pool.results(4) == Words{18, 72, 3, 12});
  });
}

TEST_CASE("statistics count the invocations of direct and indirect dispatches") {
  on_every_device([](TestDevice& device) {
    const QueryPool pool(device, VK_QUERY_TYPE_PIPELINE_STATISTICS, 1,
                         VK_QUERY_PIPELINE_STATISTIC_COMPUTE_SHADER_INVOCATIONS_BIT);
    const Kernel kernel(device, glsl("layout(local_size_x = 5, local_size_z = 2) in; void main() {}"), {});
    const Buffer counts = device.holding({2, 3, 4});
    Commands commands(device);
    commands.bind(kernel).dispatch(100);
    vkCmdBeginQuery(commands.handle(), pool, 0, 0);
    commands.dispatch(7);
    vkCmdDispatchIndirect(commands.handle(), counts.handle(), 0);
    vkCmdEndQuery(commands.handle(), pool, 0);
    commands.run();
    CHECK(pool.results(1) == Words{310});
  });
}

}  // namespace
}  // namespace scoria::driver_test
