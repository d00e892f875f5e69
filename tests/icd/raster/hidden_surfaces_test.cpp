// Opaque quads that later ones cover are never shaded. Whatever a later draw leaves of them must still be there.
#include <algorithm>

#include "tests/icd/canvas.h"

namespace scoria::driver_test {
namespace {

constexpr const char* writes_two = R"(
  layout(location = 0) out vec4 color;
  layout(location = 1) out vec4 second;
  void main() { color = second = vec4(2); })";

// Draws ones everywhere, and then in the same rendering what `later` says. Returns the pictures of both attachments.
std::string over_ones(const Device& device, const Drawing& later,
                      VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT) {
  constexpr VkFormat format = VK_FORMAT_R16G16B16A16_SFLOAT;
  const Canvas canvas(device, {.width = 4, .height = 1, .colors = {format, format}, .samples = samples});
  GraphicsOptions state = later.state;
  state.vertex_bindings = {{0, sizeof(Vec4), VK_VERTEX_INPUT_RATE_VERTEX}};
  state.attributes = {{0, 0, VK_FORMAT_R32G32B32A32_SFLOAT, 0}};
  state.render_to(canvas.rendering());
  const GraphicsPipeline pipeline(device, vertex_glsl(later.vertex), fragment_glsl(later.fragment), state);
  const Buffer corners = Buffer::holding(device, later.positions);
  canvas.draw({.fragment = R"(
                 layout(location = 0) out vec4 color;
                 layout(location = 1) out vec4 second;
                 void main() { color = second = vec4(1); })",
               .record = [&](Commands& commands) {
                 const VkViewport viewport = viewport_of(canvas.rendering().area);
                 const VkRect2D scissor = canvas.rendering().area;
                 commands.draw(3).bind_pipeline(pipeline).bind_vertices(corners);
                 vkCmdSetViewport(commands.handle(), 0, 1, &viewport);
                 vkCmdSetScissor(commands.handle(), 0, 1, &scissor);
                 commands.draw(later.positions.size());
               }});
  std::string picture;
  for (const uint32_t attachment : {0, 1}) {
    for (const Vec4& pixel : canvas.pixels(attachment))
      picture += static_cast<char>('0' + static_cast<int>(2 * pixel.x));
  }
  return picture;
}

TEST_CASE("a later draw hides only the pixels, samples, channels and attachments that it replaces") {
  on_every_device([](TestDevice& device) {
    CHECK(over_ones(device, {.fragment = writes_two}) == "44444444");
    CHECK(
        over_ones(
            device,
            {.positions =
                 {{-1, -9, 0, 1}, {0.5, -9, 0, 1}, {0.5, 900, 0, 1}, {-1, -9, 0, 1}, {0.5, 900, 0, 1}, {-1, 900, 0, 1}},
             .fragment = writes_two}) == "44424442");
    CHECK(over_ones(device, {.fragment = writes_two, .state = {.sample_mask = 0b0101}}, VK_SAMPLE_COUNT_4_BIT) ==
          "33333333");
    CHECK(over_ones(device, {.fragment = writes_two, .state = {.blends = {{.colorWriteMask = 0xe}}}}) == "22224444");
    CHECK(over_ones(device, {.fragment = writes_two, .state = {.blends = {no_blend, {}}}}) == "44442222");
    CHECK(over_ones(device, {.fragment = writes_two,
                             .state = {.blends = {blend(VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_ONE)}}}) == "66664444");
  });
}

TEST_CASE("a shader that discards hides nothing, even with early tests") {
  on_every_device([](TestDevice& device) {
    CHECK(over_ones(device, {.fragment = R"(
      layout(early_fragment_tests) in;
      layout(location = 0) out vec4 color;
      layout(location = 1) out vec4 second;
      void main() { if (gl_FragCoord.x < 2) discard; color = second = vec4(2); })"}) == "22442244");
  });
}

TEST_CASE("hidden fragments still write memory") {
  on_every_device([](TestDevice& device) {
    const Buffer count = device.zeroed_words(1);
    Canvas(device).draw({.instances = 5,
                         .fragment = R"(
      layout(early_fragment_tests) in;
      layout(binding = 0) buffer B { uint count; };
      layout(location = 0) out vec4 color;
      void main() { atomicAdd(count, 1); color = vec4(1); })",
                         .descriptors = {count}});
    CHECK(words_of(count) == Words{5 * 16});
  });
}

TEST_CASE("the last of more layers than can wait is the one that shows") {
  on_every_device(cpu_only, [](TestDevice& device) {
    for (const uint32_t side : {2, 150}) {
      const Canvas canvas(device, {.width = side, .height = side});
      canvas.draw({.instances = 1100,
                   .vertex = R"(
        layout(location = 0) in vec4 position;
        layout(location = 0) out flat int layer;
        void main() { gl_Position = position; layer = gl_InstanceIndex; })",
                   .fragment = R"(
        layout(location = 0) in flat int layer;
        layout(location = 0) out vec4 color;
        void main() { color = vec4(layer); })"});
      CHECK(std::ranges::count(canvas.pixels(), Vec4{1099, 1099, 1099, 1099}) == side * side);
    }
  });
}

}  // namespace
}  // namespace scoria::driver_test
