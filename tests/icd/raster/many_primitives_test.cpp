// What must hold over large draws: no gaps, their order, any number of threads, and senseless input.
#include <sys/resource.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <vector>

#include "tests/icd/canvas.h"

namespace scoria::driver_test {
namespace {

// Several tiles each way, and not a whole number of them.
constexpr uint32_t width = 301;
constexpr uint32_t height = 139;
const Blend add = blend(VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_ONE);

class Random {
 public:
  uint32_t below(uint32_t limit) { return (engine_() >> 7) % limit; }
  float between(float low, float high) { return low + (high - low) * below(1 << 16) / 65536; }

 private:
  std::minstd_rand engine_;
};

// A grid that overhangs the canvas. Its vertices stray by eighths of a pixel, so many edges pass through samples.
Drawing shaken_grid(const Canvas& canvas, uint32_t cell, Random& random) {
  const uint32_t columns = width / cell + 4;
  const uint32_t rows = height / cell + 4;
  const auto stray = [&](uint32_t step) { return (step - 1.0F) * cell + random.below(3 * cell) / 8.0F; };
  Drawing drawing{.positions = {}, .state = {.blends = {add}}};
  for (uint32_t i = 0; i < columns * rows; ++i) {
    const float x = stray(i % columns);
    const float y = stray(i / columns);
    drawing.positions.push_back(canvas.at(x, y, 0.5, random.between(1, 4)));
    if (i < columns || i % columns == 0) continue;
    const uint32_t above = i - columns;
    drawing.indices.insert(drawing.indices.end(), {i, i - 1, above, i - 1, above, above - 1});
  }
  return drawing;
}

TEST_CASE("a mesh covers each sample exactly once") {
  on_every_device([](TestDevice& device) {
    Random random;
    for (const VkSampleCountFlagBits samples : {VK_SAMPLE_COUNT_1_BIT, VK_SAMPLE_COUNT_4_BIT}) {
      for (const uint32_t cell : {2, 7, 40, 150, 50'000}) {
        INFO(samples, " samples, cells of ", cell);
        const Canvas canvas(device, {.width = width, .height = height, .samples = samples});
        canvas.draw(shaken_grid(canvas, cell, random));
        CHECK(std::ranges::count(canvas.pixels(), Vec4{1, 1, 1, 1}) == width * height);
      }
    }
  });
}

TEST_CASE("overlapping tiny triangles blend in their order, within a draw and between draws") {
  on_every_device([](TestDevice& device) {
    const Canvas canvas(device, {.width = width, .height = height, .colors = {VK_FORMAT_R32_SFLOAT}});
    constexpr uint32_t count = 12'000;
    Drawing drawing{.positions = {},
                    .vertex = R"(
                      layout(location = 0) in vec4 position;
                      layout(location = 0) flat out float number;
                      void main() { gl_Position = position; number = gl_VertexIndex / 3; })",
                    .fragment = R"(
                      layout(location = 0) flat in float number;
                      layout(location = 0) out vec4 color;
                      void main() { color = vec4(number); })",
                    .state = {.blends = {blend(VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_ONE, VK_BLEND_OP_SUBTRACT)}},
                    .record = [](Commands& commands) {
                      commands.draw(3 * count / 2);
                      for (uint32_t i = count / 2; i < count; i += 5) commands.draw(15, 1, 3 * i);
                    }};
    std::vector<float> expected(width * height);
    Random random;
    for (uint32_t number = 0; number < count; ++number) {
      // Each covers three pixels, near a corner where tiles meet.
      const uint32_t x = 125 + random.below(5);
      const uint32_t y = 61 + random.below(5);
      drawing.positions.insert(drawing.positions.end(),
                               {canvas.at(x, y), canvas.at(x + 2.5F, y), canvas.at(x, y + 2.5F)});
      for (const uint32_t step : {0U, 1U, width})
        expected[y * width + x + step] = number - expected[y * width + x + step];
    }
    canvas.draw(drawing);
    CHECK(canvas.color().read<float>() == expected);
  });
}

TEST_CASE("a picture is the same bytes on 1, 2 and 7 threads") {
  const auto draw_on = [](const char* threads) {
    const ScopedVariable variable("SCORIA_THREADS", threads);
    Words words;
    on_every_device([&](TestDevice& device) {
      const Canvas canvas(device, {.width = width, .height = height, .depth_stencil = VK_FORMAT_D32_SFLOAT});
      Drawing drawing{.positions = {},
                      .vertex = R"(
                        layout(location = 0) in vec4 position;
                        layout(location = 0) out vec4 value;
                        void main() { gl_Position = value = position; })",
                      .fragment = R"(
                        layout(location = 0) in vec4 value;
                        layout(location = 0) out vec4 color;
                        void main() { color = vec4(value.xy, fwidth(value.w), 0.25); })",
                      .state = {.depth_test = VK_COMPARE_OP_LESS,
                                .blends = {blend(VK_BLEND_FACTOR_SRC_ALPHA, VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA)}}};
      Random random;
      for (int triangle = 0; triangle < 5000; ++triangle) {
        const float size = triangle % 200 == 199 ? 200 : 8;
        const float x = random.between(0, width);
        const float y = random.between(0, height);
        for (int corner = 0; corner < 3; ++corner) {
          const Vec4 r{random.between(-size, size), random.between(-size, size), random.between(-0.1, 1.1),
                       random.between(1, 3)};
          drawing.positions.push_back(canvas.at(x + r.x, y + r.y, r.z, r.w));
        }
      }
      canvas.draw(drawing);
      for (const Image* image : {&canvas.color(), &canvas.depth_stencil()}) {
        const Words texels = image->read<uint32_t>();
        words.insert(words.end(), texels.begin(), texels.end());
      }
    });
    return words;
  };
  const Words alone = draw_on("1");
  CHECK(std::ranges::count(alone, 0U) < alone.size() / 4);
  CHECK(draw_on("2") == alone);
  CHECK(draw_on("7") == alone);
}

TEST_CASE("the same fragments share a subgroup on any number of threads") {
  const auto draw_on = [](const char* threads) {
    const ScopedVariable variable("SCORIA_THREADS", threads);
    std::vector<Vec4> pixels;
    on_every_device([&](TestDevice& device) {
      const Canvas canvas(device, {.width = 32, .height = 32});
      // They are enough for several rounds.
      Drawing drawing{.positions = {},
                      .fragment = R"(
                        #extension GL_KHR_shader_subgroup_arithmetic : require
                        layout(location = 0) out vec4 color;
                        void main() { color = vec4(subgroupAdd(gl_FragCoord.x)); })",
                      .state = {.blends = {add}}};
      Random random;
      for (int triangle = 0; triangle < 40'000; ++triangle) {
        const float x = random.between(0, 32);
        const float y = random.between(0, 32);
        drawing.positions.insert(drawing.positions.end(), {canvas.at(x, y), canvas.at(x + 2, y), canvas.at(x, y + 2)});
      }
      canvas.draw(drawing);
      CHECK(canvas.pixel(9, 9).x > 0);
      std::ranges::copy(canvas.pixels(), std::back_inserter(pixels));
    });
    return pixels;
  };
  CHECK(draw_on("1") == draw_on("7"));
}

constexpr VkRect2D inner_area = {{3, 5}, {9, 6}};

Canvas bordered_canvas(const Device& device, VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT) {
  return Canvas(
      device,
      {.width = 16, .height = 16, .depth_stencil = VK_FORMAT_D16_UNORM, .samples = samples, .area = inner_area});
}

// Draws the render area full, and checks that nothing else was ever touched.
void check_border(const Canvas& canvas) {
  canvas.draw({.state = {.depth_test = VK_COMPARE_OP_ALWAYS}});
  const int inside = inner_area.extent.width * inner_area.extent.height;
  const std::vector<Vec4> pixels = canvas.pixels();
  CHECK(std::ranges::count(pixels, Vec4{1, 1, 1, 1}) == inside);
  CHECK(std::ranges::count(pixels, Vec4{}) == pixels.size() - inside);
  if (canvas.color().options().samples == VK_SAMPLE_COUNT_1_BIT) {
    CHECK(std::ranges::count(canvas.depths(), 1.0F) == pixels.size() - inside);
  }
}

TEST_CASE("senseless positions and point sizes touch nothing outside the render area") {
  const std::vector<Vec4> positions = {{0, 0, 0.5, 1},
                                       {-1, 1, 0, 1},
                                       {0, 0, 0, 0},
                                       {1, -1, 0, 0},
                                       {NAN, 0, 0.5, 1},
                                       {0.5, 0.5, NAN, 1},
                                       {0, 0, 0.5, NAN},
                                       {INFINITY, -INFINITY, 0.5, 1},
                                       {1, 1, 1, INFINITY},
                                       {3e38, -3e38, 0.5, 1},
                                       {-3e38, 3e38, 3e38, 3e38},
                                       {1, 1, 0, 1e-38},
                                       {1e-44, 0, 0, 1e-44},
                                       {0.5, 0.25, -0.5, -1},
                                       {-1e9, -7e8, 0.5, 1}};
  const uint32_t count = positions.size();
  Words every_triple;
  for (uint32_t i = 0; i < count * count * count; ++i) {
    every_triple.insert(every_triple.end(), {i % count, i / count % count, i / count / count});
  }
  const GraphicsOptions states[] = {
      {},
      {.depth_clamp = true, .depth_bias = DepthBias{3e38, 0, 3e38}},
      {.polygon_mode = VK_POLYGON_MODE_LINE},
      {.polygon_mode = VK_POLYGON_MODE_POINT, .samples = VK_SAMPLE_COUNT_4_BIT},
      {.samples = VK_SAMPLE_COUNT_4_BIT},
      {.topology = VK_PRIMITIVE_TOPOLOGY_LINE_STRIP, .depth_clamp = true, .line_width = 1e9},
      {.topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST, .depth_clamp = true}};
  on_every_device([&](TestDevice& device) {
    for (const GraphicsOptions& state : states) {
      INFO("state ", &state - states);
      const Canvas canvas = bordered_canvas(device, state.samples);
      Drawing drawing{.positions = positions,
                      .indices = every_triple,
                      .instances = 2,
                      .vertex = R"(
        layout(location = 0) in vec4 position;
        void main() {
          gl_Position = position;
          vec4 senseless = uintBitsToFloat(uvec4(0x7fc00000, 0x7f800000, 0xff000000, 0x7f000000));
          gl_PointSize = senseless[(gl_VertexIndex + 2 * gl_InstanceIndex) % 4];
          gl_ClipDistance[0] = gl_InstanceIndex == 0 ? 1 : position.x;
        })",
                      .state = state};
      drawing.state.depth_test = VK_COMPARE_OP_ALWAYS;
      canvas.draw(drawing);
      check_border(canvas);
    }
  });
}

TEST_CASE("indices past the end of the vertices, and draws past the end of the indices, do no harm") {
  on_every_device(invalid_usage, [](TestDevice& device) {
    const Canvas canvas = bordered_canvas(device);
    canvas.draw({.indices = {0, 1, 3, 0, 1000, 2, 0x7fffffff, 0xfffffffe, 0xffffffff, 0x10000000, 1, 2},
                 .record = [](Commands& commands) {
                   commands.draw_indexed(12).draw_indexed(12, 1, 0, INT32_MIN).draw_indexed(12, 1, 0, -1);
                   commands.draw_indexed(30'000, 1, 6).draw_indexed(6, 1, UINT32_MAX - 2);
                   commands.draw(3000).draw(6, 1, UINT32_MAX - 2);
                 }});
    check_border(canvas);
  });
}

TEST_CASE("millions of scissored triangles as large as the screen take bounded memory") {
  const auto peak_kib = [] {
    rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
  };
  const ScopedVariable threads("SCORIA_THREADS", "2");  // The bound is for each thread.
  on_every_device([&](TestDevice& device) {
    const Canvas canvas(device, {.width = 1024, .height = 1024, .colors = {VK_FORMAT_R32_SFLOAT}});
    Drawing drawing{.state = {.scissor = VkRect2D{{1, 0}, {1, 1}}, .blends = {add}}};
    for (uint32_t i = 0; i < 3000; ++i) drawing.indices.push_back(i % 3);
    canvas.draw(drawing);
    const auto before = peak_kib();
    drawing.instances = 1999;
    canvas.draw(drawing);
    CHECK(peak_kib() - before < 32 << 10);
    const std::vector<float> sums = canvas.color().read<float>();
    CHECK(sums[1] == 2'000'000);
    CHECK(std::ranges::count(sums, 0.0F) == sums.size() - 1);
  });
}

}  // namespace
}  // namespace scoria::driver_test
