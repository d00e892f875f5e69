// Graphics shaders at the edges of what a GPU's thread holds. Their arithmetic is exact, so all devices must agree.
#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "tests/icd/canvas.h"

namespace scoria::driver_test {
namespace {

// In `form`, {0} is each number in turn, and {1} the same from the other end.
std::string repeated(unsigned count, std::string_view form) {
  std::string text;
  for (unsigned i = 0; i < count; ++i) text += fmt::format(fmt::runtime(form), i, count - 1 - i);
  return text;
}

// Binding 0 holds 256 small numbers.
void check_devices_agree(const Drawing& drawing, const CanvasOptions& options = {.width = 8, .height = 8}) {
  std::optional<std::vector<Vec4>> first;
  on_every_device([&](TestDevice& device) {
    Words numbers(256);
    for (uint32_t i = 0; i < numbers.size(); ++i) numbers[i] = i * 37 % 251;
    const Buffer buffer = device.holding(numbers);
    Drawing with_buffer = drawing;
    with_buffer.descriptors = {buffer};
    const Canvas canvas(device, options);
    canvas.draw(with_buffer);
    const std::vector<Vec4> pixels = canvas.pixels();
    if (!first) first = pixels;
    CHECK(std::ranges::count(pixels, pixels[0]) < std::ssize(pixels));
    const size_t place = std::ranges::mismatch(pixels, *first).in1 - pixels.begin();
    CAPTURE(place);
    if (place < pixels.size()) CHECK(pixels[place] == (*first)[place]);
  });
}

const std::string numbers = "layout(binding = 0) readonly buffer B { uint d[]; };";
const std::string color = "layout(location = 0) out vec4 color;";

TEST_CASE("a fragment shader that spills keeps its derivatives, its private array and its discards") {
  check_devices_agree({.fragment = numbers + color + R"(
    void main() {
      uint at = uint(gl_FragCoord.x) + 8 * uint(gl_FragCoord.y);
      uint table[40];
      for (uint i = 0; i < 40 + d[0]; ++i) table[i] = i * at;)" +
                                   repeated(150, "float v{0} = float(d[(at * {0} + {1}) % 256]);") + R"(
      for (uint i = 0; i < at % 3; ++i) {)" +
                                   repeated(150, "v{0} += v{1};") + R"(}
      color = vec4(0, 0, 0, table[d[at] % 40]);)" +
                                   repeated(150, "color.xyz += vec3(v{0}, dFdxFine(v{1}), dFdyFine(v{0}));") + R"(
      for (uint i = 0; i < at % 5; ++i) if (d[at + i] % 7 == 0) discard;
    })"});
}

TEST_CASE("thirty attributes reach the fragment shader, through thirty varyings") {
  Drawing drawing = {
      .vertex = numbers + "layout(location = 0) in vec4 position;" +
                repeated(30, "layout(location = {0} + 1) in vec4 a{0}; layout(location = {0}) flat out vec4 v{0};") +
                "void main() { gl_Position = position; vec4 sum = vec4(0);" +
                repeated(30, "if (d[gl_VertexIndex + {0}] % 2 == 0) sum += a{0} * {0};") +
                repeated(30, "v{0} = a{1} * d[{0}] + sum;") + "}",
      .fragment = color + repeated(30, "layout(location = {0}) flat in vec4 v{0};") +
                  "void main() { int at = int(gl_FragCoord.x) + 8 * int(gl_FragCoord.y); color = vec4(0);" +
                  repeated(30, "if (at % 30 == {0}) color = v{0};") + "}"};
  drawing.state.vertex_bindings = {{0, sizeof(Vec4), VK_VERTEX_INPUT_RATE_VERTEX}};
  for (uint32_t i = 0; i < 31; ++i) {
    drawing.state.attributes.push_back({i, 0, VK_FORMAT_R32G32B32A32_SFLOAT, 16 * i});
    const auto x = static_cast<float>(i);
    drawing.positions.push_back({x, x + 100, 2 * x, 50 - x});
  }
  drawing.indices = {0, 1, 2};
  check_devices_agree(drawing);
}

TEST_CASE("neighbouring primitives with no varyings keep their own facing") {
  Drawing drawing = {.positions = {}, .fragment = color + "void main() { color = vec4(gl_FrontFacing, 0, 0, 1); }"};
  for (int i = 0; i < 16; ++i) {
    const float x = static_cast<float>(i % 4) / 2 - 1;
    const float y = static_cast<float>(i >> 2) / 2 - 1;
    drawing.positions.insert(drawing.positions.end(), {{x, y, 0, 1}, {x + 0.5F, y, 0, 1}, {x, y + 0.5F, 0, 1}});
    if (i % 3 == 0) std::swap(drawing.positions.back(), drawing.positions.rbegin()[1]);
  }
  check_devices_agree(drawing);
}

TEST_CASE("a vertex shader need not write its position, or all of it") {
  on_every_device([](TestDevice& device) {
    for (const std::string position : {"", "gl_Position.x = 0;", "gl_Position.w = 1;"}) {
      for (const bool discards : {false, true}) {
        const Buffer count = device.zeroed_words(1);
        Canvas(device).draw({.vertex = R"(layout(binding = 0) buffer B { uint seen; };
                                          layout(location = 0) out vec4 v;
                                          void main() { v = vec4(atomicOr(seen, 1 << gl_VertexIndex));)" +
                                       position + "}",
                             .fragment = color + "layout(location = 0) in vec4 v; void main() { color = v; }",
                             .descriptors = {count},
                             .state = {.rasterizer_discard = discards}});
        CHECK(words_of(count) == Words{7});
      }
    }
  });
}

}  // namespace
}  // namespace scoria::driver_test
