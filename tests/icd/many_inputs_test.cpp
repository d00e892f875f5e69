// Shaders with more inputs than a GPU's registers or tables hold.
#include <fmt/core.h>

#include <numeric>

#include "tests/icd/canvas.h"

namespace scoria::driver_test {
namespace {

TEST_CASE("a shader reads hundreds of buffers and dozens of samplers, each by a constant index") {
  constexpr uint32_t buffers = 250;
  constexpr uint32_t textures = 20;
  on_every_device([&](TestDevice& device) {
    Words words(4 * buffers);
    std::iota(words.begin(), words.end(), 0);
    const Buffer source = device.holding(words);
    const Buffer results = device.zeroed_words(buffers + textures);
    const Image image(device, {.format = VK_FORMAT_R32_UINT, .width = 2});
    image.upload(Words{7, 9});
    const std::array samplers = {create_sampler(device),
                                 create_sampler(device, {.address_u = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE})};

    std::vector<Descriptor> descriptors = {results};
    std::string declarations = "layout(binding = 0) buffer Out { uint result[]; };\n";
    std::string body;
    Words expected;
    for (uint32_t i = 0; i < buffers + textures; ++i) {
      if (i < buffers) {
        descriptors.emplace_back(VkDescriptorBufferInfo{source.handle(), 16 * VkDeviceSize{i}, 16});
        declarations += fmt::format("layout(binding = {0}) buffer B{1} {{ uint b{1}; }};\n", i + 1, i);
        body += fmt::format("result[{0}] = b{0};\n", i);
      } else {
        descriptors.emplace_back(image.view(), samplers[i % 2]);
        declarations += fmt::format("layout(binding = {}) uniform usampler2D t{};\n", i + 1, i);
        body += fmt::format("result[{0}] = textureLod(t{0}, vec2(1.25), 0).x;\n", i);
      }
      expected.push_back(i < buffers ? 4 * i : 7 + 2 * (i % 2));
    }
    device.run(fmt::format("{}void main() {{ {} }}", declarations, body), descriptors);
    CHECK(words_of(results) == expected);
  });
}

TEST_CASE("the most attributes that a device allows pass through the most varyings") {
  constexpr uint32_t count = 31;  // The position takes the place of one more.
  on_every_device([&](TestDevice& device) {
    Drawing drawing = {.vertex = R"(
      layout(location = 0) in vec4 position;
      layout(location = 1) in vec4 attributes[31];
      layout(location = 0) out vec4 varyings[31];
      out gl_PerVertex { vec4 gl_Position; };
      void main() { gl_Position = position; varyings = attributes; })",
                       .fragment = R"(
      layout(location = 0) in vec4 varyings[31];
      layout(location = 0) out vec4 color;
      void main() {
        color = vec4(0);
        for (int i = 0; i < 31; ++i) color += varyings[i] * (i + 1);
      })"};
    const std::vector<Vec4> corners = std::exchange(drawing.positions, {});
    for (const Vec4& corner : corners) {
      drawing.positions.push_back(corner);
      for (uint32_t i = 1; i <= count; ++i)
        drawing.positions.push_back({1, static_cast<float>(i), i % 2 ? 1.0F : 0, -2});
    }
    drawing.state.vertex_bindings = {{0, (1 + count) * sizeof(Vec4)}};
    for (uint32_t i = 0; i <= count; ++i)
      drawing.state.attributes.push_back({i, 0, VK_FORMAT_R32G32B32A32_SFLOAT, 16 * i});
    drawing.record = [](Commands& commands) { commands.draw(3); };
    const Canvas canvas(device);
    canvas.draw(drawing);
    CHECK(canvas.pixel(1, 2) == Vec4{496, 10416, 256, -992});
  });
}

}  // namespace
}  // namespace scoria::driver_test
