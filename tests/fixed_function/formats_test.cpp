// Runs the generated conversions on the JIT, alone and in resolves.
#include <doctest/doctest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <limits>
#include <random>
#include <vector>

#include "engine/routines.h"
#include "engine/transfer/commands.h"
#include "engine/worker_pool.h"
#include "fixed_function/formats/conversion.h"
#include "pipeline/routine.h"
#include "support/bits.h"

namespace scoria::fixed_function {
namespace {

using Words = std::array<uint32_t, 4>;
using Floats = std::array<float, 4>;

constexpr float infinity = std::numeric_limits<float>::infinity();
constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

Words bits(Floats floats) { return std::bit_cast<Words>(floats); }
Floats floats(Words words) { return std::bit_cast<Floats>(words); }

// Applies a generator to each item. It is also given the item's number.
std::vector<Words> map(std::vector<Words> items, const std::function<Texel(Generator&, const Texel&, Int)>& generate) {
  const engine::Routine routine(
      pipeline::compile_routine({8, [&](Generator& g) {
                                   const Range memory = {g.call_data(), g.integer(items.size() * sizeof(Words))};
                                   g.repeat(g.integer(0), g.integer(items.size()), g.lanes(), [&](Int first) {
                                     const Int number = first + g.lane();
                                     Texel result = generate(g, g.load(memory, number * sizeof(Words), 32, 4), number);
                                     for (Int& word : result) word = word.value ? word : g.integer(0);
                                     g.store(memory, number * sizeof(Words), result);
                                   });
                                 }}));
  routine(items.data());
  return items;
}

std::vector<Words> unpacked(VkFormat id, std::vector<Words> items) {
  return map(std::move(items), [&](Generator& g, const Texel& words, Int) { return unpack(g, format_of(id), words); });
}

std::vector<Words> packed(VkFormat id, std::vector<Words> items) {
  return map(std::move(items), [&](Generator& g, const Texel& texel, Int) { return pack(g, format_of(id), texel); });
}

std::vector<Words> decompressed(VkFormat id, Words block) {
  return map(std::vector(16, block),
             [&](Generator& g, const Texel& words, Int number) { return decompress(g, format_of(id), words, number); });
}

// The nearest bits that no other bits share a value with.
uint32_t canonical(Numeric numeric, unsigned width, uint32_t value) {
  if (numeric == Numeric::snorm && value == 1U << (width - 1)) return value + 1;
  if (width == 32 || (numeric != Numeric::sfloat && numeric != Numeric::ufloat)) return value;
  const unsigned fraction = numeric == Numeric::sfloat ? 10 : width - 5;
  return (value >> fraction & 31) == 31 ? value >> fraction << fraction : value;
}

// The first 256 count up from 0 in each channel, the next 256 down from all ones, and the rest are random.
std::vector<Words> samples_of(const Format& format) {
  std::mt19937 random(format.id);
  std::vector<Words> items(2048);
  for (uint32_t i = 0; i < items.size(); ++i) {
    for (const auto [offset, width] : format.channels) {
      const uint32_t value = i < 256 ? i : (i < 512 ? 255 - i : random());
      if (width != 0) items[i][offset / 32] |= canonical(format.numeric, width, value & bit_mask(width)) << offset % 32;
    }
  }
  return items;
}

TEST_CASE("every plain format's bits survive unpacking, packing, storing and loading") {
  for (const Format& format : all_formats()) {
    if (format.encoding != Encoding::plain || format.bytes == 0) continue;
    CAPTURE(format.id);
    const std::vector<Words> items = samples_of(format);
    std::vector<std::byte> memory(items.size() * format.bytes);
    const std::vector<Words> results = map(items, [&](Generator& g, const Texel& words, Int number) {
      const Range range = {g.integer(reinterpret_cast<uintptr_t>(memory.data()), 64), g.integer(memory.size())};
      store_words(g, range, number * format.bytes, format.bytes, pack(g, format, unpack(g, format, words)));
      return load_words(g, range, number * format.bytes, format.bytes, ir::Access::plain);
    });
    CHECK(results == items);
    CHECK(std::ranges::equal(std::span(memory).last(format.bytes),
                             std::as_bytes(std::span(items.back())).first(format.bytes)));
  }
}

TEST_CASE("all ones is exactly 1 in every unsigned normalised format") {
  for (const Format& format : all_formats()) {
    const bool is_normalised = format.numeric == Numeric::unorm || format.numeric == Numeric::srgb;
    if (!is_normalised || format.is_compressed() || format.bytes == 0) continue;
    CAPTURE(format.id);
    const Floats texel = floats(unpacked(format.id, {samples_of(format)[256]})[0]);
    for (size_t i = 0; i < 4; ++i) CHECK(texel[i] == (format.channels[i].bits != 0 || i == 3 ? 1 : 0));
  }
}

struct Example {
  VkFormat format;
  Words texel;
  Words words;
};

TEST_CASE("channels lie where the format's name says") {
  const Example examples[] = {
      {VK_FORMAT_B8G8R8A8_UNORM, bits({1, 0, 0, 1}), {0xffff0000}},
      {VK_FORMAT_A8B8G8R8_SNORM_PACK32, bits({-1, 0, 1, 0}), {0x007f0081}},
      {VK_FORMAT_B8G8R8_USCALED, bits({1, 2, 3, 1}), {0x010203}},
      {VK_FORMAT_R5G6B5_UNORM_PACK16, bits({1, 0, 0, 1}), {0xf800}},
      {VK_FORMAT_B5G5R5A1_UNORM_PACK16, bits({1, 0, 0, 1}), {0x003f}},
      {VK_FORMAT_A4R4G4B4_UNORM_PACK16, bits({1, 0, 0, 0}), {0x0f00}},
      {VK_FORMAT_A2R10G10B10_UINT_PACK32, {1, 2, 3, 2}, {0x80100803}},
      {VK_FORMAT_A2B10G10R10_SSCALED_PACK32, bits({-512, 0, 1, -2}), {0x80100200}},
      {VK_FORMAT_R16G16_SINT, {~0U, 2, 0, 1}, {0x0002ffff}},
      {VK_FORMAT_R16G16B16_SFLOAT, bits({1, -2, 0x1p-24, 1}), {0xc0003c00, 1}},
      {VK_FORMAT_B10G11R11_UFLOAT_PACK32, bits({1, infinity, 0x1p-19, 1}), {0x007e03c0}},
      {VK_FORMAT_E5B9G9R9_UFLOAT_PACK32, bits({1, 0.5, 0x1p-8, 1}), {0x80050100}},
  };
  for (const Example& example : examples) {
    CAPTURE(example.format);
    const auto& [format, texel, words] = example;
    CHECK(unpacked(format, {words})[0] == texel);
    CHECK(packed(format, {texel})[0] == words);
  }
}

TEST_CASE("packing clamps, rounds to nearest, and takes a NaN as 0 in a normalised format") {
  const Example examples[] = {
      {VK_FORMAT_R8G8B8A8_UNORM, bits({not_a_number, 2, -1, 0.5}), {0x8000ff00}},
      {VK_FORMAT_R8G8B8A8_UNORM, bits({0.49F / 255, 0.51F / 255, infinity, 254.4F / 255}), {0xfeff0100}},
      {VK_FORMAT_R8G8B8A8_SNORM, bits({not_a_number, 2, -2, -0.6F / 127}), {0xff817f00}},
      {VK_FORMAT_R8G8B8A8_SRGB, bits({not_a_number, 2, 0.5, 0.5}), {0x80bcff00}},
      {VK_FORMAT_R8G8_UINT, {256, ~0U}, {0xffff}},
      {VK_FORMAT_R8G8_SINT, {128, ~128U}, {0x807f}},
      {VK_FORMAT_X8_D24_UNORM_PACK32, bits({0.25}), {0x400000}},
      {VK_FORMAT_R16G16_SFLOAT, bits({1 + 0x3p-11, 1e6}), {0x7c003c02}},
      {VK_FORMAT_B10G11R11_UFLOAT_PACK32, bits({1e9, -1, 1 + 0x3p-7}), {0x784007bf}},
      {VK_FORMAT_B10G11R11_UFLOAT_PACK32, bits({not_a_number, -0.0F, -infinity}), {0x7e0}},
      {VK_FORMAT_E5B9G9R9_UFLOAT_PACK32, bits({infinity, not_a_number, -1}), {0xf80001ff}},
      {VK_FORMAT_E5B9G9R9_UFLOAT_PACK32, bits({0.9995, 0, 0}), {0x80000100}},
      {VK_FORMAT_E5B9G9R9_UFLOAT_PACK32, bits({0x1p-24, 0, 0}), {1}},
  };
  for (const Example& example : examples) {
    CAPTURE(example.format);
    const auto& [format, texel, words] = example;
    CHECK(packed(format, {texel})[0] == words);
  }
}

TEST_CASE("the sRGB curves are within a twentieth of an 8-bit step") {
  std::vector<Words> items;
  for (int i = 0; i <= 4096; ++i) {
    const float x = static_cast<float>(i) / 4096;
    items.push_back(bits({x, x * x}));
  }
  const std::vector<Words> results = map(items, [](Generator&, const Texel& in, Int) {
    return Texel{srgb_to_linear(in[0].as<Float>()).as<Int>(), linear_to_srgb(in[1].as<Float>()).as<Int>()};
  });
  double worst_linear = 0;
  double worst_encoded = 0;
  for (size_t i = 0; i < items.size(); ++i) {
    const double c = floats(items[i])[0];
    const double l = floats(items[i])[1];
    const double linear = c <= 0.04045 ? c / 12.92 : std::pow((c + 0.055) / 1.055, 2.4);
    const double encoded = l <= 0.0031308 ? l * 12.92 : 1.055 * std::pow(l, 1 / 2.4) - 0.055;
    worst_linear = std::max(worst_linear, std::abs(floats(results[i])[0] - linear));
    worst_encoded = std::max(worst_encoded, std::abs(floats(results[i])[1] - encoded));
  }
  CHECK(worst_linear < 3e-5);
  CHECK(worst_encoded < 0.05 / 255);
}

TEST_CASE("compressed blocks decode to the values that the specification's formulas give") {
  struct Block {
    VkFormat format;
    Words words;
    std::vector<std::pair<uint32_t, Floats>> texels;
  };
  // Indices that count up from texel 0: two bits each, and three each after two endpoints.
  constexpr uint32_t by_twos = 0xe4e4e4e4;
  constexpr uint32_t by_threes = 0xc6880000;
  constexpr uint32_t rest = 0xfac688fa;
  const Block blocks[] = {
      {VK_FORMAT_BC1_RGB_UNORM_BLOCK,
       {0x07fff800, by_twos},
       {{0, {1, 0, 0, 1}},
        {1, {0, 1, 1, 1}},
        {14, {2 / 3.F, 1 / 3.F, 1 / 3.F, 1}},
        {15, {1 / 3.F, 2 / 3.F, 2 / 3.F, 1}}}},
      {VK_FORMAT_BC1_RGB_UNORM_BLOCK, {0xf80007ff, by_twos}, {{2, {0.5, 0.5, 0.5, 1}}, {3, {0, 0, 0, 1}}}},
      {VK_FORMAT_BC1_RGBA_SRGB_BLOCK, {0xf80007ff, by_twos}, {{2, {0.21404, 0.21404, 0.21404, 1}}, {3, {0, 0, 0, 0}}}},
      {VK_FORMAT_BC2_UNORM_BLOCK,
       {0x76543210, 0xfedcba98, 0xf80007ff, by_twos},
       {{5, {1, 0, 0, 5 / 15.F}}, {15, {2 / 3.F, 1 / 3.F, 1 / 3.F, 1}}}},
      {VK_FORMAT_BC3_UNORM_BLOCK, {by_threes | 0x00ff, rest, 0, 0}, {{0, {0, 0, 0, 1}}, {5, {0, 0, 0, 3 / 7.F}}}},
      {VK_FORMAT_BC4_UNORM_BLOCK,
       {by_threes | 0xcc33, rest},
       {{1, {0.8, 0, 0, 1}}, {10, {0.32, 0, 0, 1}}, {14, {0, 0, 0, 1}}, {15, {1, 0, 0, 1}}}},
      {VK_FORMAT_BC5_SNORM_BLOCK,
       {by_threes | 0x807f, rest, by_threes | 0x7f00, rest},
       {{1, {-1, 1, 0, 1}}, {2, {5 / 7.F, 0.2, 0, 1}}, {6, {-3 / 7.F, -1, 0, 1}}}},
      // Mode 6. The first endpoint is 0 and the second (255, 1, 1, 1). Texel 1 has index 8, whose weight is 34/64.
      {VK_FORMAT_BC7_UNORM_BLOCK,
       {0x001fc040, 0, 0x81, 0},
       {{0, {0, 0, 0, 0}}, {1, {135 / 255.F, 1 / 255.F, 1 / 255.F, 1 / 255.F}}}},
      {VK_FORMAT_BC7_UNORM_BLOCK, {0xffffff00, ~0U, ~0U, ~0U}, {{7, {0, 0, 0, 0}}}},
      // Mode 3. The first endpoint's red is all ones, which is the greatest value, or else the least below 0.
      {VK_FORMAT_BC6H_UFLOAT_BLOCK, {0x7fe3}, {{0, {65504, 0, 0, 1}}}},
      {VK_FORMAT_BC6H_SFLOAT_BLOCK, {0x7fe3}, {{0, {-93 * 0x1p-24, 0, 0, 1}}}},
      {VK_FORMAT_BC6H_UFLOAT_BLOCK, {~0U, ~0U, ~0U, ~0U}, {{7, {0, 0, 0, 1}}}},
  };
  for (const Block& block : blocks) {
    CAPTURE(block.format);
    const std::vector<Words> texels = decompressed(block.format, block.words);
    for (const auto& texel : block.texels) {
      CAPTURE(texel.first);
      const auto& [number, expected] = texel;
      for (size_t i = 0; i < 4; ++i) {
        const float error = std::abs(floats(texels[number])[i] - expected[i]);
        CHECK(error <= (std::floor(expected[i]) == expected[i] ? 0 : 2e-4 * std::abs(expected[i])));
      }
    }
  }
}

TEST_CASE("each mode of ETC2 and EAC decodes as the specification says") {
  struct Sample {
    VkFormat format;
    std::array<uint64_t, 2> block;  // Each half's first byte is its highest.
    uint32_t number;
    Floats expected;
    float unit = 255;
  };
  constexpr VkFormat rgb = VK_FORMAT_ETC2_R8G8B8_UNORM_BLOCK;
  constexpr VkFormat punched = VK_FORMAT_ETC2_R8G8B8A1_UNORM_BLOCK;
  constexpr uint64_t individual = 0xf080011c'00001000, differential = 0x8700f82b'00040000, t_mode = 0xfb01888f'000c000a,
                     h_mode = 0x40fb109b'000c000a, planar = 0x0000047f'00001fc0, eac = 0x8020e000'00000003;
  constexpr uint64_t not_opaque = ~(uint64_t{1} << 33);
  const Sample samples[] = {
      {rgb, {individual}, 0, {255, 138, 2, 255}},
      {rgb, {individual}, 3, {183, 183, 200, 255}},
      {rgb, {differential}, 0, {137, 5, 255, 255}},
      {rgb, {differential}, 8, {114, 0, 246, 255}},
      {rgb, {t_mode}, 0, {255, 0, 17, 255}},
      {rgb, {t_mode}, 4, {200, 200, 200, 255}},
      {rgb, {t_mode}, 12, {72, 72, 72, 255}},
      {rgb, {h_mode}, 0, {152, 33, 254, 255}},
      {rgb, {h_mode}, 12, {18, 1, 35, 255}},
      {rgb, {planar}, 6, {128, 64, 0, 255}},
      {punched, {differential & not_opaque}, 0, {132, 0, 255, 255}},
      {punched, {t_mode}, 8, {136, 136, 136, 255}},
      {punched, {t_mode & not_opaque}, 8, {0, 0, 0, 0}},
      {punched, {(planar & not_opaque) | 1U << 21}, 5, {64, 64, 4, 255}},
      {VK_FORMAT_ETC2_R8G8B8A8_UNORM_BLOCK, {eac, individual}, 0, {255, 138, 2, 156}},
      {VK_FORMAT_EAC_R11_UNORM_BLOCK, {eac}, 15, {788, 0, 0, 2047}, 2047},
      {VK_FORMAT_EAC_R11G11_UNORM_BLOCK, {eac, 0x000de000'00000000}, 0, {1252, 13, 0, 2047}, 2047},
      {VK_FORMAT_EAC_R11_SNORM_BLOCK, {eac}, 0, {-792, 0, 0, 1023}, 1023},
      {VK_FORMAT_EAC_R11_SNORM_BLOCK, {eac}, 15, {-1023, 0, 0, 1023}, 1023},
  };
  for (const Sample& sample : samples) {
    CAPTURE(&sample - samples);
    const std::array bytes = {__builtin_bswap64(sample.block[0]), __builtin_bswap64(sample.block[1])};
    const Floats texel = floats(decompressed(sample.format, std::bit_cast<Words>(bytes))[sample.number]);
    for (size_t i = 0; i < texel.size(); ++i) CHECK(texel[i] * sample.unit == doctest::Approx(sample.expected[i]));
  }
}

TEST_CASE("a resolve combines four samples as its mode says") {
  struct Resolve {
    VkFormat format;
    VkResolveModeFlagBits mode;
    Words samples;
    uint32_t expected;
  };
  const Resolve resolves[] = {
      {VK_FORMAT_R8G8B8A8_UNORM,
       VK_RESOLVE_MODE_AVERAGE_BIT,
       {0xff0101ff, 0xff010000, 0xff010000, 0xff000000},
       0xff010040},
      {VK_FORMAT_R8G8B8A8_SRGB, VK_RESOLVE_MODE_AVERAGE_BIT, {~0U, ~0U, 0xff00, 0xff00}, 0x80bcffbc},
      {VK_FORMAT_R32_UINT, VK_RESOLVE_MODE_AVERAGE_BIT, {7, 1, 1, 1}, 7},
      {VK_FORMAT_D32_SFLOAT, VK_RESOLVE_MODE_AVERAGE_BIT, bits({1, 0.5, 0.25, 0.25}), bits({0.5})[0]},
      {VK_FORMAT_D32_SFLOAT, VK_RESOLVE_MODE_MIN_BIT, bits({1, 0.5, 0.25, 0.75}), bits({0.25})[0]},
      {VK_FORMAT_X8_D24_UNORM_PACK32, VK_RESOLVE_MODE_MAX_BIT, {0xff000001, 2, 3, 0xfffffe}, 0xfffffe},
      {VK_FORMAT_D16_UNORM, VK_RESOLVE_MODE_SAMPLE_ZERO_BIT, {5, 1, 9, 2}, 5},
      {VK_FORMAT_S8_UINT, VK_RESOLVE_MODE_MIN_BIT, {200, 3, 9, 4}, 3},
  };
  engine::Routines routines(pipeline::compile_routine);
  engine::WorkerPool workers({});
  for (Resolve resolve : resolves) {
    CAPTURE(resolve.format);
    uint32_t result = 0;
    const Surface to = {reinterpret_cast<std::byte*>(&result), resolve.format, 1, 1};
    Surface from = to;
    from.address = reinterpret_cast<std::byte*>(resolve.samples.data());
    from.samples = 4;
    from.sample_pitch = sizeof(uint32_t);
    transfer(engine::ResolveSurface{to, from, resolve.mode}, routines, workers);
    CHECK(result == resolve.expected);
  }
}

}  // namespace
}  // namespace scoria::fixed_function
