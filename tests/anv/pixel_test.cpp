// Runs ANV's pixel shaders through the Intel device's payload, sampler, interpolator and render cache.
#include <doctest/doctest.h>

#include <bit>

#include "tests/anv/anv.h"
#include "tests/anv/reference.h"

namespace scoria::anv_test {
namespace {

namespace input_row = ir::input_row;
namespace output_row = ir::output_row;

constexpr uint32_t quad_count = 12, lane_count = 4 * quad_count;
constexpr codegen::FragmentConstants constants = {
    .sample_positions = {{{0.375, 0.125}, {0.875, 0.375}, {0.125, 0.625}, {0.625, 0.875}}}};
const client::GraphicsOptions multisampled = {.samples = VK_SAMPLE_COUNT_4_BIT};

float real(uint32_t word) { return std::bit_cast<float>(word); }
uint32_t word_of(float value) { return std::bit_cast<uint32_t>(value); }

// Quads of two primitives, as a rasterizer would give them. Each row is a random plane of its own in each quad.
class Pixels {
 public:
  Pixels(const Shader& shader, Resources& resources, uint32_t samples, bool runs_per_sample) {
    for (auto& primitive : varyings_) {
      for (const Variable& input : shader.inputs) {
        for (uint32_t i = 0; i < 12; ++i)
          primitive[input.location][i / 4][i % 4] = resources.random_word(input.is_float());
      }
    }
    const auto number = [&] { return resources.random_word(false); };
    for (uint32_t q = 0; q < quad_count; ++q) {
      const uint32_t primitive = q < 7 ? 0 : 1;
      const uint32_t coverage = (number() * 661 | 1 << number() % 4) & (samples == 1 ? 0xf : 0xffff);
      quads_[q] = {2 * number(), 2 * number(), coverage, varyings_[primitive].data(), primitive, 40 + primitive};
      for (ir::LaneRow& row : rows_) {
        const float corner = real(resources.random_word());
        const float across = real(resources.random_word()) / 8;
        const float down = real(resources.random_word()) / 8;
        for (uint32_t i = 0; i < 4; ++i)
          row[4 * q + i] = word_of(corner + (i % 2 != 0 ? across : 0) + (i >= 2 ? down : 0));
      }
    }
    // The interpolator sees a w of 1.
    rows_[input_row::planes] = rows_[input_row::perspective];
    rows_[input_row::planes + 1] = rows_[input_row::perspective + 1];
    rows_[input_row::planes + 2].fill(word_of(1));
    wave = {.quads = quads_, .inputs = &rows_, .outputs = &outputs};
    if (runs_per_sample) wave.sample = 2;
  }

  bool is_covered(uint32_t lane) const { return (wave.covered_lanes(lane / 4) >> lane % 4 & 1) != 0; }

  std::vector<Vectors> inputs(const Shader& shader) const {
    std::vector<Vectors> all(lane_count);
    const auto [sample_x, sample_y] = wave.sample ? constants.sample_positions[*wave.sample] : std::array{0.5F, 0.5F};
    for (uint32_t lane = 0; lane < lane_count; ++lane) {
      const codegen::FragmentQuad& quad = quads_[lane / 4];
      Vectors& vectors = all[lane];
      for (const Variable& input : shader.inputs) vectors[input.location] = interpolate(input, lane);
      vectors[vector::frag_coord] = {word_of(static_cast<float>(quad.x + (lane & 1)) + sample_x),
                                     word_of(static_cast<float>(quad.y + (lane >> 1 & 1)) + sample_y),
                                     rows_[input_row::frag_coord + 2][lane], rows_[input_row::frag_coord + 3][lane]};
      vectors[vector::facing] = {quad.front_facing, !is_covered(lane), quad.primitive_id};
      const uint32_t shaded = wave.sample ? 1 << *wave.sample : 0xf;
      vectors[vector::samples] = {wave.sample.value_or(0), quad.samples_of(lane % 4) & shaded, word_of(sample_x),
                                  word_of(sample_y)};
      vectors[vector::point_coord] = {rows_[input_row::perspective][lane], rows_[input_row::perspective + 1][lane]};
    }
    return all;
  }

  codegen::FragmentWave wave;
  ir::OutputRows outputs = {};

 private:
  codegen::Vector interpolate(const Variable& input, uint32_t lane) const {
    auto [value, to_second, to_third] = quads_[lane / 4].varyings[input.location];
    if (input.has("flat")) return value;
    // A shader that runs for each sample may interpolate everything there, and ANV does.
    const auto place = wave.sample             ? ir::SamplePlace::sample
                       : input.has("centroid") ? ir::SamplePlace::centroid
                                               : ir::SamplePlace::center;
    const uint32_t row = input_row::weights(
        input.has("noperspective") ? ir::Interpolation::linear : ir::Interpolation::perspective, place);
    for (size_t i = 0; i < 4; ++i)
      value[i] = word_of(real(value[i]) + real(rows_[row][lane]) * real(to_second[i]) +
                         real(rows_[row + 1][lane]) * real(to_third[i]));
    return value;
  }

  std::array<std::array<std::array<codegen::Vector, 3>, ir::max_locations>, 2> varyings_ = {};
  std::array<codegen::FragmentQuad, quad_count> quads_;
  ir::InputRows rows_ = {};
};

void check_kernel(const Shader& shader, const client::GraphicsOptions& options, const Kernel& kernel) {
  CAPTURE(kernel.parameters.width);
  Resources resources;
  Pixels pixels(shader, resources, options.samples, kernel.runs_per_sample);
  const Reference reference = interpret(shader, resources, pixels.inputs(shader));

  const auto loaded = load_on_device(kernel, resources);
  Scratch scratch(*loaded);
  const codegen::DispatchState state = resources.state();
  loaded->start_fragments(state, constants, scratch.data())->shade(pixels.wave);

  uint32_t alive = 0;
  for (uint32_t lane = 0; lane < lane_count; ++lane) {
    if (!pixels.is_covered(lane)) continue;
    const Vectors& expected = reference.outputs[lane];
    const auto check = [&](std::string_view name, uint32_t row, uint32_t word, bool is_float) {
      check_word(name, lane, is_float, pixels.outputs[row][lane], word);
    };
    check("the fate", output_row::alive, expected[vector::fate][0], false);
    if (expected[vector::fate][0] == 0) continue;
    ++alive;
    if (shader.mentions("gl_FragDepth")) check("the depth", output_row::depth, expected[vector::fate][1], true);
    if (shader.mentions("gl_SampleMask["))
      check("the sample mask", output_row::sample_mask, expected[vector::fate][2], false);
    if (options.alpha_to_coverage) check("the alpha for coverage", output_row::coverage_alpha, expected[0][3], true);
    for (const Variable& output : shader.outputs) {
      const uint32_t row = output.is_second_source ? uint32_t{output_row::dual_source} : 4 * output.location;
      for (uint32_t i = 0; i < output.components(); ++i)
        check(output.name, row + i, expected[output.is_second_source ? vector::second_source : output.location][i],
              output.is_float());
    }
  }
  CHECK(alive >= 4);
  CHECK(resources.storage == reference.storage);
}

// Its inputs' locations are dense from 0, and it reads all their components.
void check_pixel_shader(std::string_view source, const client::GraphicsOptions& options = {}) {
  const Shader shader(source);
  const std::vector<Kernel> kernels = compile_pixel_shader(shader, options);
  CHECK(!kernels.empty());
  for (const Kernel& kernel : kernels) check_kernel(shader, options, kernel);
}

}  // namespace

TEST_CASE("pixel: a constant colour") {
  check_pixel_shader("layout(location = 0) out vec4 color;\n void main() { color = push.v[1]; }");
}

TEST_CASE("pixel: smooth, noperspective and flat varyings") {
  check_pixel_shader(R"(
    layout(location = 0) in vec4 a;
    layout(location = 1) noperspective in vec4 b;
    layout(location = 2) flat in vec4 c;
    layout(location = 3) flat in ivec4 d;
    layout(location = 0) out vec4 color;
    void main() { color = a * b.yzwx + c.wzyx * d + uniforms.v[7]; })");
}

TEST_CASE("pixel: centroids beside centres, and the coverage") {
  check_pixel_shader(R"(
    layout(location = 0) in vec4 a;
    layout(location = 1) centroid in vec4 b;
    layout(location = 2) noperspective in vec4 c;
    layout(location = 3) noperspective centroid in vec4 d;
    layout(location = 0) out vec4 color;
    void main() { color = a + 2 * b + 3 * c + 5 * d + gl_SampleMaskIn[0] + gl_FragCoord.zwzw * push.v[0]; })",
                     multisampled);
}

TEST_CASE("pixel: shading each sample, and the sample mask") {
  check_pixel_shader(R"(
    layout(location = 0) sample in vec4 a;
    layout(location = 1) noperspective sample in vec4 b;
    layout(location = 0) out vec4 color;
    void main() {
      color = a + 2 * b + vec4(gl_SamplePosition, gl_SampleID, gl_SampleMaskIn[0]) + gl_FragCoord;
      gl_SampleMask[0] = int(gl_FragCoord.x + 3 * floor(gl_FragCoord.y)) & 15;
    })",
                     multisampled);
}

TEST_CASE("pixel: the position, the facing and the primitive") {
  check_pixel_shader(R"(
    layout(location = 0) out vec4 position;
    layout(location = 1) out ivec2 facts;
    void main() {
      position = gl_FragCoord;
      facts = ivec2(gl_FrontFacing ? 7 : 9, gl_PrimitiveID);
    })");
}

TEST_CASE("pixel: the coordinates in a point") {
  check_pixel_shader(R"(
    layout(location = 0) out vec2 color;
    void main() { color = gl_PointCoord * push.v[0].xy; })",
                     {.topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST});
}

TEST_CASE("pixel: derivatives, which take in helpers") {
  check_pixel_shader(R"(
    layout(location = 0) in vec4 a;
    layout(location = 0) out vec4 color;
    layout(location = 1) out vec2 helpers;
    void main() {
      float h = a.x * a.y * 50 + a.z * a.w * 30;
      color = vec4(dFdxFine(h), dFdyFine(h), dFdxCoarse(h), dFdyCoarse(h));
      float helper = gl_HelperInvocation ? 1 : 0;
      helpers = vec2(dFdxFine(helper), dFdyFine(helper));
    })");
}

TEST_CASE("pixel: discards in a branch and in a loop") {
  check_pixel_shader(R"(
    layout(location = 0) in vec4 a;
    layout(location = 0) out vec4 color;
    void main() {
      if (int(gl_FragCoord.x) % 5 == 0) discard;
      color = a;
      for (int i = 0; i < int(gl_FragCoord.y) % 7; ++i) {
        color = color.yzwx + uniforms.v[i];
        if (color.x > 3) discard;
      }
    })");
}

TEST_CASE("pixel: helpers and demoted lanes write no memory") {
  check_pixel_shader(R"(
    layout(location = 0) out float color;
    void main() {
      uvec2 at = uvec2(gl_FragCoord.xy);
      atomicAdd(storage.words[at.x], at.y);
      if ((at.x + at.y) % 3 == 0) demote;
      atomicAdd(storage.words[at.y], 1);
      color = dFdxFine(gl_FragCoord.x * gl_FragCoord.y);
    })");
}

TEST_CASE("pixel: loads, stores and atomics on a storage image") {
  check_pixel_shader(R"(
    layout(location = 0) out uint color;
    void main() {
      ivec2 at = ivec2(gl_FragCoord.xy) % ivec2(8, 3);
      color = imageLoad(board, at).x;
      imageAtomicAdd(board, at + ivec2(0, 3), color);
      if (at.x > 2) imageStore(board, ivec2(at.x, 6 + at.y % 2), uvec4(at.x + 10 * (at.y % 2)));
    })");
}

TEST_CASE("pixel: a depth with no colour") {
  check_pixel_shader("void main() { if (gl_FragCoord.w > 1) discard; gl_FragDepth = fract(gl_FragCoord.z * 3); }");
}

TEST_CASE("pixel: several targets with a gap, a depth and alpha for coverage") {
  check_pixel_shader(R"(
    layout(location = 0) in vec4 a;
    layout(location = 0) out vec4 albedo;
    layout(location = 1) out uvec4 id;
    layout(location = 3) out vec3 normal;
    void main() {
      albedo = a * push.v[2];
      id = uniforms.n + uvec4(gl_FragCoord.xyyx);
      normal = normalize(a.zyx);
      gl_FragDepth = fract(a.w);
    })",
                     {.samples = VK_SAMPLE_COUNT_4_BIT, .alpha_to_coverage = true});
}

TEST_CASE("pixel: two sources for blending") {
  check_pixel_shader(R"(
    layout(location = 0) in vec4 a;
    layout(location = 0) out vec4 first;
    layout(location = 0, index = 1) out vec4 second;
    void main() { first = a * 2; second = a.wzyx + 1; gl_FragDepth = fract(a.y); })",
                     {.blends = {client::blend(VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_SRC1_COLOR)}});
}

TEST_CASE("pixel: interpolation at offsets") {
  check_pixel_shader(R"(
    layout(location = 0) in vec4 a;
    layout(location = 1) noperspective in vec4 b;
    layout(location = 0) out vec4 color;
    void main() {
      vec2 offset = vec2(ivec2(gl_FragCoord.xy) % 15 - 8) / 16;
      color = interpolateAtOffset(a, offset) + 3 * interpolateAtOffset(b, vec2(-0.25, 0.375));
    })",
                     multisampled);
}

TEST_CASE("pixel: sampling each kind of texture") {
  check_pixel_shader(R"(
    layout(location = 0) in vec4 p;
    layout(location = 0) out vec4 color;
    layout(location = 1) out vec4 more;
    void main() {
      color = texture(plane, p.xy) + 2 * texture(layers, p.yzw).wzyx + 3 * texture(cube, p.zwx);
      more = vec4(texture(volume, p.wxy).yw, texture(shadow, p.xzy), texture(plane, p.zw).x);
    })");
}

TEST_CASE("pixel: biases, gradients, offsets and gathers") {
  check_pixel_shader(R"(
    layout(location = 0) in vec4 p;
    layout(location = 1) flat in ivec4 i;
    layout(location = 0) out vec4 biased;
    layout(location = 1) out vec4 graded;
    layout(location = 2) out vec4 gathered;
    void main() {
      biased = texture(plane, p.xy, p.z) + 2 * texture(shadow, p.yzw, p.x) + textureOffset(volume, p.xyz, ivec3(-8, 7, 2));
      graded = textureGrad(plane, p.xy, p.zw, p.yx) + 2 * textureGrad(volume, p.xyz, p.wzy, push.v[0].xyz);
      gathered = textureGather(layers, p.xyz, 2) + 2 * textureGatherOffset(plane, p.zw, (i.xy + i.zw) % 64 - 32, 1);
    })");
}

}  // namespace scoria::anv_test
