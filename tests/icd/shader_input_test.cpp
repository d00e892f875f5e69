// What graphics shaders are given: attributes, varyings, derivatives, samples and helper lanes.
#include <fmt/core.h>

#include <bit>

#include "tests/icd/canvas.h"

namespace scoria::driver_test {
namespace {

std::string shading(std::string_view color, std::string_view declarations = "", std::string_view before = "") {
  return fmt::format("{} layout(location = 0) out vec4 color; void main() {{ {} color = vec4({}); }}", declarations,
                     before, color);
}

// Gives each vertex its place in the pixels of a canvas of 4 by 4.
constexpr const char* passes_place = R"(
  layout(location = 0) in vec4 position;
  layout(location = 0) out vec2 place;
  void main() { gl_Position = position; place = position.xy / position.w * 2 + 2; })";

TEST_CASE("attributes of every kind of layout are converted, at any offset") {
  struct Case {
    VkFormat format;
    uint32_t offset;
    Vec4 expected;
  };
  // The vertex is the bytes 00 00 00 00, 00 3c 00 c0, ff 00 81 40, 00 00 80 3f.
  const Vec4 vertex = std::bit_cast<Vec4>(std::array<uint32_t, 4>{0, 0xc0003c00, 0x408100ff, 0x3f800000});
  const std::array<Case, 7> cases = {
      {{VK_FORMAT_R16G16_SFLOAT, 4, {1, -2, 0, 1}},
       {VK_FORMAT_R16G16B16_SFLOAT, 2, {0, 1, -2, 1}},
       {VK_FORMAT_R8G8B8_UNORM, 7, {192.0F / 255, 1, 0, 1}},
       {VK_FORMAT_B8G8R8A8_UNORM, 5, {192.0F / 255, 0, 60.0F / 255, 1}},
       {VK_FORMAT_R8_SNORM, 10, {-1, 0, 0, 1}},
       {VK_FORMAT_A2B10G10R10_UNORM_PACK32, 8, {255.0F / 1023, 64.0F / 1023, 8.0F / 1023, 1.0F / 3}},
       {VK_FORMAT_R32_SFLOAT, 12, {1, 0, 0, 1}}}};
  on_every_device([&](TestDevice& device) {
    for (const Case& one : cases) {
      const Canvas canvas(device);
      canvas.draw({.positions = {vertex, vertex, vertex},
                   .vertex = R"(layout(location = 0) in vec4 fetched;
                                layout(location = 0) out vec4 value;
                                void main() {
                                  gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1, 0, 1);
                                  value = fetched;
                                })",
                   .fragment = shading("value", "layout(location = 0) in vec4 value;"),
                   .state = {.vertex_bindings = {{0, sizeof vertex}}, .attributes = {{0, 0, one.format, one.offset}}}});
      INFO(one.format, " ", canvas.pixel(2, 1));
      CHECK(near(canvas.pixel(2, 1), one.expected));
    }
  });
}

TEST_CASE("varyings are interpolated with perspective, without it, or not at all") {
  on_every_device([](TestDevice& device) {
    const Canvas canvas(device);
    canvas.draw({.positions = {canvas.at(0, 0), canvas.at(6, 0, 0.5F, 3), canvas.at(0, 6)},
                 .vertex = R"(layout(location = 0) in vec4 position;
                              layout(location = 0) out vec4 a;
                              layout(location = 1) out float b;
                              layout(location = 2) out float c;
                              void main() { gl_Position = position; a.x = b = c = position.w; a.y = position.w * 0 + 0.3; })",
                 .fragment = shading("a.x, b, c + gl_FragCoord.w, a.y == 0.3 ? gl_FragCoord.z : -1",
                                     R"(layout(location = 0) in vec4 a;
                                        layout(location = 1) noperspective in float b;
                                        layout(location = 2) flat in float c;)")});
    // A quarter of the way to the second vertex, where 1/w is 5/6.
    INFO(canvas.pixel(1, 1));
    CHECK(near(canvas.pixel(1, 1), {1.2F, 1.5F, 1 + 5.0F / 6, 0.125F}));
  });
}

TEST_CASE("fine derivatives follow the lane's row or column, and coarse ones the quad's first") {
  on_every_device([](TestDevice& device) {
    const Canvas canvas(device);
    canvas.draw({.fragment = shading("dFdxFine(p), dFdyFine(p), dFdxCoarse(p), dFdyCoarse(p)", "",
                                     "float p = gl_FragCoord.x * gl_FragCoord.y;")});
    CHECK(canvas.pixel(3, 1) == Vec4{1.5F, 3.5F, 0.5F, 2.5F});
    CHECK(canvas.pixel(0, 2) == Vec4{2.5F, 0.5F, 2.5F, 0.5F});
  });
}

TEST_CASE("lanes that are uncovered or demoted feed derivatives, but write no memory") {
  on_every_device([](TestDevice& device) {
    const Buffer counter = device.zeroed_words(1);
    const Canvas canvas(device, {.width = 4, .height = 2});
    canvas.draw({.positions = {canvas.at(0, 0), canvas.at(8, 0), canvas.at(0, 1.25F)},
                 .fragment = "#extension GL_EXT_demote_to_helper_invocation : require\n" +
                             shading("abs(dFdxFine(helper)) + dFdyFine(gl_FragCoord.y)",
                                     "layout(binding = 0) buffer B { uint count; };",
                                     R"(for (int i = 0; i < gl_FragCoord.x; ++i) if (i == 3) demote;
                                        float helper = helperInvocationEXT() ? 1 : 0;
                                        atomicAdd(count, 1);)"),
                 .descriptors = {counter}});
    CHECK(canvas.digits() == art("112. ...."));
    CHECK(words_of(counter)[0] == 3);
  });
}

TEST_CASE("inputs are interpolated at the sample, the centroid and an offset") {
  on_every_device([](TestDevice& device) {
    const auto draw = [&](std::string_view qualifier, std::string_view color, float right_edge = 8) {
      const Canvas canvas(device, {.samples = VK_SAMPLE_COUNT_4_BIT});
      canvas.draw({.positions = {canvas.at(right_edge, -8), canvas.at(right_edge, 16), canvas.at(-8, 4)},
                   .vertex = passes_place,
                   .fragment = shading(color, fmt::format("layout(location = 0) {} in vec2 place;", qualifier))});
      return canvas.pixel(1, 2);
    };
    CHECK(near(draw("", "interpolateAtOffset(place, vec2(0.25, -0.25)), interpolateAtSample(place, int(place.x))"),
               {1.75F, 2.25F, 1.875F, 2.375F}));
    // Only sample 2, at (1/8, 5/8), is covered; so the average is a quarter of what is written.
    CHECK(near(draw("centroid", "4 * place, 4 * gl_SampleMaskIn[0], 0", 1.25F), {1.125F, 2.625F, 4, 0}));
    CHECK(near(draw("centroid", "place, gl_SampleMaskIn[0], 0"), {1.5F, 2.5F, 15, 0}));
    CHECK(near(draw("sample", "gl_SampleID == 3 ? 4 * vec4(place, gl_FragCoord.x, gl_SampleMaskIn[0]) : vec4(0)"),
               {1.625F, 2.875F, 1.625F, 8}));
  });
}

}  // namespace
}  // namespace scoria::driver_test
