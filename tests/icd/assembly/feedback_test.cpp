// Transform feedback's buffers, counters, streams and queries.
#include <numeric>

#include "tests/icd/assembly/counting.h"

namespace scoria::driver_test {
namespace {

constexpr uint32_t x = unwritten;
constexpr VkPrimitiveTopology points = VK_PRIMITIVE_TOPOLOGY_POINT_LIST;

void begin_feedback(Commands& commands, VkBuffer counter = VK_NULL_HANDLE) {
  vkCmdBeginTransformFeedbackEXT(commands.handle(), 0, 1, &counter, nullptr);
}

void end_feedback(Commands& commands, VkBuffer counter = VK_NULL_HANDLE) {
  vkCmdEndTransformFeedbackEXT(commands.handle(), 0, 1, &counter, nullptr);
}

TEST_CASE("feedback leaves gaps alone, and writes a primitive only if it fits in every buffer") {
  with_feedback([](TestDevice& device) {
    const Buffer wide = feedback_buffer(device, 21);
    const Buffer narrow = feedback_buffer(device, 5);
    const QueryPool pool(device, VK_QUERY_TYPE_TRANSFORM_FEEDBACK_STREAM_EXT);
    Canvas(device).draw({.positions = {},
                         .vertex = R"(
                           layout(location = 0, xfb_buffer = 0, xfb_stride = 12, xfb_offset = 0) out uint a;
                           layout(location = 1, xfb_buffer = 0, xfb_offset = 8) out uint b;
                           layout(location = 2, xfb_buffer = 3, xfb_offset = 0) out uint c;
                           void main() { a = gl_VertexIndex; b = a + 10; c = a + 20; })",
                         .fragment = "",
                         .state = {.topology = VK_PRIMITIVE_TOPOLOGY_LINE_LIST, .rasterizer_discard = true},
                         .record = [&](Commands& commands) {
                           bind_feedback(commands, 0, wide, 4);
                           bind_feedback(commands, 3, narrow);
                           vkCmdBeginQuery(commands.handle(), pool, 0, 0);
                           begin_feedback(commands);
                           commands.draw(6);
                           end_feedback(commands);
                           commands.draw(6);
                           vkCmdEndQuery(commands.handle(), pool, 0);
                         }});
    CHECK(words_of(wide) == Words{x, 0, x, 10, 1, x, 11, 2, x, 12, 3, x, 13, x, x, x, x, x, x, x, x});
    CHECK(words_of(narrow) == Words{20, 21, 22, 23, x});
    CHECK(pool.results(2) == Words{2, 3});
  });
}

TEST_CASE("feedback resumes at its counter, which can also give a draw its count") {
  with_feedback([](TestDevice& device) {
    const Buffer buffer = feedback_buffer(device, 6);
    const Buffer counter = feedback_buffer(device, 1);
    counter.as<uint32_t>()[0] = 4;
    Drawing drawing = {.positions = {}, .vertex = captures_index, .state = {.topology = points}};
    drawing.record = [&](Commands& commands) {
      bind_feedback(commands, 0, buffer);
      begin_feedback(commands, counter.handle());
      commands.draw(2, 1, 5).draw(1, 2, 9);
      end_feedback(commands, counter.handle());
    };
    Canvas(device).draw(drawing);
    CHECK(words_of(buffer) == Words{x, 5, 6, 9, 9, x});
    CHECK(words_of(counter) == Words{20});

    drawing.record = [&](Commands& commands) {
      vkCmdDrawIndirectByteCountEXT(commands.handle(), 2, 0, counter.handle(), 0, 8, 4);
      vkCmdDrawIndirectByteCountEXT(commands.handle(), 1, 0, counter.handle(), 0, 24, 4);
    };
    CHECK(captured(device, drawing) == Words{0, 1, 2, 0, 1, 2});
  });
}

TEST_CASE("each stream has its own strips, buffer and counts, and only the chosen one is drawn") {
  with_feedback([](TestDevice& device) {
    const VkPipelineRasterizationStateStreamCreateInfoEXT chosen = {
        VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_STREAM_CREATE_INFO_EXT, nullptr, 0, 2};
    const Buffer first = feedback_buffer(device, 2);
    const Buffer third = feedback_buffer(device, 3);
    const QueryPool written(device, VK_QUERY_TYPE_TRANSFORM_FEEDBACK_STREAM_EXT, 2);
    const QueryPool generated(device, VK_QUERY_TYPE_PRIMITIVES_GENERATED_EXT);
    const Canvas canvas(device, {.width = 4, .height = 1});
    canvas.draw({.positions = {},
                 .vertex = "void main() {}",
                 .geometry = R"(
                   layout(points) in;
                   layout(points, max_vertices = 4) out;
                   layout(location = 0, stream = 0, xfb_buffer = 0, xfb_offset = 0) out uint a;
                   layout(location = 1, stream = 2, xfb_buffer = 1, xfb_offset = 0) out uint b;
                   layout(stream = 2) out gl_PerVertex { vec4 gl_Position; float gl_PointSize; };
                   void place(int i) { gl_Position = vec4(i * 0.5 - 0.75, 0, 0, 1); gl_PointSize = 1; }
                   void main() {
                     for (int i = 0; i < 3; ++i) { place(i); a = i; EmitStreamVertex(0); }
                     place(3); b = 9; EmitStreamVertex(2);
                   })",
                 .state = {.topology = points, .rasterization_next = &chosen},
                 .record = [&](Commands& commands) {
                   bind_feedback(commands, 0, first);
                   bind_feedback(commands, 1, third);
                   vkCmdBeginQueryIndexedEXT(commands.handle(), generated, 0, 0, 2);
                   commands.draw(1);
                   vkCmdBeginQueryIndexedEXT(commands.handle(), written, 0, 0, 0);
                   vkCmdBeginQueryIndexedEXT(commands.handle(), written, 1, 0, 2);
                   begin_feedback(commands);
                   commands.draw(2);
                   end_feedback(commands);
                   vkCmdEndQueryIndexedEXT(commands.handle(), written, 0, 0);
                   vkCmdEndQueryIndexedEXT(commands.handle(), written, 1, 2);
                   vkCmdEndQueryIndexedEXT(commands.handle(), generated, 0, 2);
                 }});
    CHECK(words_of(first) == Words{0, 1});
    CHECK(words_of(third) == Words{9, 9, x});
    CHECK(written.results(2) == Words{2, 6, 2, 2});
    CHECK(generated.results(1) == Words{3});
    CHECK(canvas.coverage() == art("...#"));
  });
}

TEST_CASE("a capture of many rounds is in order for any number of threads") {
  Words expected(200'000);
  std::iota(expected.begin(), expected.end(), 0);
  for (const char* threads : {"1", "5"}) {
    const ScopedVariable variable("SCORIA_THREADS", threads);
    with_feedback([&](TestDevice& device) {
      const Drawing drawing = {.positions = {},
                               .vertex = captures_index,
                               .state = {.topology = points},
                               .record = draws(expected.size() + 999)};
      CHECK(captured(device, drawing, expected.size()) == expected);
    });
  }
}

}  // namespace
}  // namespace scoria::driver_test
