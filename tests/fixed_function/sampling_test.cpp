// The texture unit, called as shaders call it.
#include <doctest/doctest.h>

#include <stdexcept>
#include <string>

#include "engine/routines.h"
#include "pipeline/routine.h"
#include "tests/fixed_function/sampling_reference.h"

namespace scoria::fixed_function::test {
namespace {

using ir::ImageAction;
using ir::ImageOperation;
using Group = ir::ImageOperands::Group;

constexpr std::array<Swizzle, 4> no_swizzle = {Swizzle::red, Swizzle::green, Swizzle::blue, Swizzle::alpha};
constexpr SamplerState trilinear = {Filter::linear, Filter::linear, MipFilter::linear};
constexpr SamplerData every_level = {.max_lod = 1000};

struct Unit {
  engine::Routines routines{pipeline::compile_routine};
  engine::TextureUnit unit{routines, [](const char* cause) { FAIL_CHECK(std::string(cause)); }};

  engine::TextureView view(const TestImage& image, std::array<Swizzle, 4> swizzle = no_swizzle) {
    return {unit, image.levels,
            ViewState{.red = swizzle[0], .green = swizzle[1], .blue = swizzle[2], .alpha = swizzle[3], .is_padded = 1}};
  }
};

class Call : public ir::ImageOperands {
 public:
  explicit Call(ImageOperation operation, uint8_t lane_count = 16)
      : ImageOperands(operation), request{.operation = operation, .lanes = lane_count, .components = 15} {
    std::fill_n(rows_.begin(), lane_count, ~0U);
  }

  uint32_t& is_active(uint32_t lane) { return rows_[lane]; }
  uint32_t& word(uint32_t row, uint32_t lane) { return rows_[(1 + row) * request.lanes + lane]; }
  float result(uint32_t component, uint32_t lane) { return std::bit_cast<float>(word(component, lane)); }

  template <typename T>
  void set(Group group, uint32_t lane, std::array<T, 3> values) {
    using Word = std::conditional_t<std::is_integral_v<T>, int32_t, float>;
    for (uint32_t i = 0; i < group.count; ++i)
      word(group.first + i, lane) = std::bit_cast<uint32_t>(static_cast<Word>(values[i]));
  }
  void set(uint32_t lane, const Lookup& lookup) {
    set(coordinates, lane, lookup.at);
    set(gradient_x, lane, lookup.gradients[0]);
    set(gradient_y, lane, lookup.gradients[1]);
    set(offset, lane, lookup.offset);
    set(layer, lane, Triple{lookup.layer});
    set(reference, lane, Triple{lookup.reference});
    set(level, lane, Triple{lookup.level});
    set(min_level, lane, Triple{lookup.min_level});
  }

  void run(const codegen::TextureHeader& view, const engine::TextureSampler* sampler = nullptr) {
    view.access(reinterpret_cast<uintptr_t>(&view), reinterpret_cast<uintptr_t>(sampler),
                std::bit_cast<uint64_t>(request), rows_.data());
  }

  codegen::TextureRequest request;

 private:
  alignas(32) std::array<uint32_t, size_t{1 + ir::max_host_call_words}* 64> rows_ = {};
};

// A seeded choice of everything that a sample depends on.
class Trial {
 public:
  explicit Trial(uint32_t seed) : random_(seed), operation(choose_operation()), image(choose_image()) {
    const auto address = [&] { return static_cast<AddressMode>(below(5)); };
    const auto filter = [&] { return one_in(4) ? Filter::nearest : Filter::linear; };
    state = SamplerState{filter(), filter(), static_cast<MipFilter>(below(2)), address(), address(), address()};
    if (one_in(5) && !operation.compares && !is_cube() && !is_gather())
      state.reduction = static_cast<Reduction>(1 + below(2));
    state.comparison = static_cast<Comparison>(below(8));
    data = {.lod_bias = one_in(3) ? real(-1, 1) : 0,
            .min_lod = one_in(4) ? real(-1, 1) : 0,
            .max_lod = one_in(4) ? real(1, 3) : 1000};
    for (uint32_t& channel : data.border) channel = std::bit_cast<uint32_t>(real(0, 1));
    if (operation.action == ImageAction::sample_level && operation.dimension <= ImageDimension::two && one_in(4)) {
      state.unnormalized = 1;
      state.address_u = AddressMode::clamp_to_border;
      state.address_v = AddressMode::clamp_to_edge;
      data.min_lod = data.max_lod = 0;
    }
    if (one_in(3) && !operation.compares)
      std::ranges::generate(swizzle, [&] { return static_cast<Swizzle>(below(6)); });
  }

  uint32_t below(uint32_t limit) { return random_() % limit; }
  bool is_gather() const { return operation.action == ImageAction::gather; }

  // A quad, whose gradients are its differences. Half the calls keep their quads close, as most shaders do.
  std::array<Lookup, 4> choose_quad(bool is_near_last) {
    const uint32_t axes = ir::ImageOperands(operation).coordinates.count;
    const float reach = state.unnormalized ? 20 : 2;
    const float step = std::exp2(real(-7, 0));
    for (uint32_t k = 0; k < axes; ++k) {
      last_.at[k] = is_near_last ? last_.at[k] + real(-0.01f, 0.01f) : real(-reach, reach);
      if (is_near_last) continue;
      for (Triple& gradient : last_.gradients) gradient[k] = real(-step, step);
      last_.offset[k] = operation.has_offset ? static_cast<int>(below(64)) - 32 : 0;
      last_.level = operation.action == ImageAction::sample_bias ? real(-2, 2) : real(-1, 5);
    }
    std::array<Lookup, 4> quad;
    for (uint32_t lane = 0; lane < quad.size(); ++lane) {
      Lookup& own = quad[lane] = last_;
      for (uint32_t k = 0; k < axes; ++k)
        own.at[k] += (lane & 1) * own.gradients[0][k] + (lane >> 1) * own.gradients[1][k];
      own.layer = real(-1, 4);
      own.reference = real(-0.2f, 1.2f);
      own.min_level = operation.has_min_level ? real(-1, 3) : -1000;
    }
    return quad;
  }

 private:
  bool one_in(uint32_t count) { return below(count) == 0; }
  float real(float low, float high) { return low + (high - low) * static_cast<float>(below(1 << 20)) / (1 << 20); }
  bool is_cube() const { return operation.dimension == ImageDimension::cube; }

  ImageOperation choose_operation() {
    ImageOperation chosen = {.action = static_cast<ImageAction>(below(5)),
                             .dimension = static_cast<ImageDimension>(below(4))};
    const bool gathers = chosen.action == ImageAction::gather;
    if (one_in(3) || (gathers && chosen.dimension != ImageDimension::cube)) chosen.dimension = ImageDimension::two;
    chosen.arrayed = chosen.dimension != ImageDimension::three && one_in(3);
    chosen.compares = chosen.dimension != ImageDimension::three && one_in(6);
    chosen.has_offset = chosen.dimension != ImageDimension::cube && one_in(4);
    chosen.has_min_level = !gathers && chosen.action != ImageAction::sample_level && one_in(5);
    chosen.gathered_component = gathers && !chosen.compares ? below(4) : 0;
    return chosen;
  }

  TestImage choose_image() {
    constexpr VkFormat formats[] = {
        VK_FORMAT_D16_UNORM,     VK_FORMAT_D32_SFLOAT,         VK_FORMAT_R8G8B8A8_UNORM,
        VK_FORMAT_R8G8B8A8_SRGB, VK_FORMAT_B8G8R8A8_UNORM,     VK_FORMAT_R8_UNORM,
        VK_FORMAT_R8G8_UNORM,    VK_FORMAT_R16G16B16A16_UNORM, VK_FORMAT_R32G32B32A32_SFLOAT};
    const bool is_3d = operation.dimension == ImageDimension::three;
    const uint32_t width = 1 + below(20);
    const uint32_t height = is_cube() ? width : operation.dimension == ImageDimension::one ? 1 : 1 + below(20);
    const uint32_t layers = (is_3d || operation.arrayed ? 1 + below(4) : 1) * (is_cube() ? 6 : 1);
    const uint32_t levels = one_in(4) ? 1 : std::bit_width(std::max(width, height));
    return {formats[below(operation.compares ? 2 : std::size(formats))], {width, height, layers}, levels, is_3d};
  }

  std::mt19937 random_;
  Lookup last_;

 public:
  ImageOperation operation;
  TestImage image;
  SamplerState state;
  SamplerData data;
  std::array<Swizzle, 4> swizzle = no_swizzle;
};

Color expected_result(const Trial& trial, Reference& reference) {
  const auto pick = [&](const Color& color, size_t component) {
    const auto source = static_cast<size_t>(trial.swizzle[component]);
    return source < color.size() ? color[source] : trial.swizzle[component] == Swizzle::one ? 1.0 : 0.0;
  };
  if (trial.is_gather()) {
    const std::array<Color, 4> quad = reference.gather();
    const size_t component = trial.operation.gathered_component;
    return {pick(quad[2], component), pick(quad[3], component), pick(quad[1], component), pick(quad[0], component)};
  }
  const Color color = reference.sample();
  return {pick(color, 0), pick(color, 1), pick(color, 2), pick(color, 3)};
}

TEST_CASE("seeded samples and gathers agree with the specification's formulas") {
  Unit unit;
  uint32_t compared = 0;
  for (uint32_t seed = 0; seed < 160; ++seed) {
    CAPTURE(seed);
    Trial trial(seed);
    const engine::TextureView view = unit.view(trial.image, trial.swizzle);
    const engine::TextureSampler sampler(trial.state, trial.data);
    Call call(trial.operation, 8 << trial.below(4));
    if (trial.below(3) == 0) call.request.components = 1 + trial.below(15);
    double worst = 0;
    for (int round = 0; round < 6; ++round) {
      std::vector<Lookup> lookups;
      while (lookups.size() < call.request.lanes) {
        for (const Lookup& lookup : trial.choose_quad(round % 2 != 0)) lookups.push_back(lookup);
      }
      for (uint32_t lane = 0; lane < lookups.size(); ++lane) call.set(lane, lookups[lane]);
      call.run(view, &sampler);
      for (uint32_t lane = 0; lane < lookups.size(); ++lane) {
        Reference reference = {trial.image, trial.operation, trial.state, trial.data, lookups[lane]};
        const Color expected = expected_result(trial, reference);
        compared += !reference.is_ambiguous;
        for (uint32_t i = 0; i < expected.size() && !reference.is_ambiguous; ++i) {
          const double error = call.request.components >> i & 1 ? std::abs(call.result(i, lane) - expected[i]) : 0;
          worst = std::isnan(error) ? 1 : std::max(worst, error);
        }
      }
    }
    CHECK(worst < 0.004);
  }
  CHECK(compared > 16000);
}

TEST_CASE("no coordinate reads a texel outside the view") {
  constexpr double wild[] = {NAN, INFINITY, -INFINITY, 3e38, -3e38, 2147483648.0, -1e-30, 0, 1, 65536.5, -0.5};
  Unit unit;
  for (uint32_t seed = 0; seed < 40; ++seed) {
    CAPTURE(seed);
    Trial trial(seed);
    if (trial.operation.compares) continue;
    trial.image.fill([] { return 0.0; });
    trial.data.border = {};
    const engine::TextureSampler sampler(trial.state, trial.data);
    trial.operation.gathered_component = 0;
    Call call(trial.operation, 64);
    for (uint32_t row = 0; row < call.count; ++row) {
      for (uint32_t lane = 0; lane < 64; ++lane) call.set({row, 1}, lane, Triple{wild[trial.below(std::size(wild))]});
    }
    call.run(unit.view(trial.image), &sampler);
    uint32_t strays = 0;
    for (uint32_t lane = 0; lane < 64; ++lane) strays += call.result(0, lane) != 0;
    CHECK(strays == 0);
  }
}

TEST_CASE("filtering a white texture gives exactly 1, however many texels it mixes") {
  Unit unit;
  for (const VkFormat format : {VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_B8G8R8A8_SRGB, VK_FORMAT_R16G16B16A16_UNORM}) {
    TestImage image(format, {19, 13, 1}, 5, false);
    image.fill([] { return 1.0; });
    const engine::TextureSampler sampler(trilinear, {.max_lod = 1000, .anisotropy = 16});
    Call call(ImageOperation{.action = ImageAction::sample_gradient}, 64);
    for (uint32_t lane = 0; lane < 64; ++lane)
      call.set(lane, {.at = {lane * 0.0371, lane * 0.113}, .gradients = {{{lane * 0.03}, {0, 0.1}}}});
    call.run(unit.view(image), &sampler);
    for (uint32_t lane = 0; lane < 64; ++lane) REQUIRE(call.result(lane % 4, lane) == 1);
  }
}

TEST_CASE("at either edge of a repeating texture, the first and the last texel weigh the same") {
  Unit unit;
  TestImage image(VK_FORMAT_R32_SFLOAT, {2, 1, 1}, 1, false);
  const std::array texels = {-1e5F, 1e5F};
  std::memcpy(image.at(0, 0, 0, 0), texels.data(), sizeof texels);
  const engine::TextureSampler sampler(trilinear, every_level);
  Call call(ImageOperation{.action = ImageAction::sample_level}, 8);
  for (uint32_t lane = 0; lane < 5; ++lane) call.set(lane, {.at = {lane / 2.0 - 1, 0.5}});
  call.run(unit.view(image), &sampler);
  for (uint32_t lane = 0; lane < 5; ++lane) CHECK(call.result(0, lane) == 0);
}

TEST_CASE("each sRGB byte is filtered as its linear value") {
  Unit unit;
  TestImage image(VK_FORMAT_R8_SRGB, {256, 1, 1}, 1, false);
  for (uint32_t x = 0; x < 256; ++x) *image.at(0, x, 0, 0) = static_cast<std::byte>(x);
  const engine::TextureSampler sampler(trilinear, every_level);
  for (uint32_t x = 0; x < 256; ++x) {
    Call call(ImageOperation{.action = ImageAction::sample_level}, 8);
    call.set(0, {.at = {(x + 0.5) / 256}});
    call.run(unit.view(image), &sampler);
    REQUIRE(std::abs(call.result(0, 0) - image.texel(0, x, 0, 0)[0]) < 0.0001);
  }
}

TEST_CASE("an anisotropic filter blurs along the long axis only") {
  Unit unit;
  // Red stripes run along y, green ones along x, and the smaller levels are black.
  TestImage image(VK_FORMAT_R8G8B8A8_UNORM, {16, 16, 1}, 5, false);
  image.fill([] { return 0.0; });
  for (uint32_t i = 0; i < 16 * 16; ++i) {
    const std::array<uint8_t, 2> stripes = {static_cast<uint8_t>(i % 2 * 255), static_cast<uint8_t>(i / 16 % 2 * 255)};
    std::memcpy(image.at(0, i % 16, i / 16, 0), stripes.data(), stripes.size());
  }
  const auto sample = [&](ImageAction action, float anisotropy, SamplerState state = trilinear) {
    Call call(ImageOperation{.action = action}, 8);
    for (uint32_t lane = 0; lane < 4; ++lane)
      call.set(lane, {.at = {(0.5 + 8 * (lane & 1)) / 16, (1.5 + (lane >> 1)) / 16}});
    const engine::TextureSampler sampler(state, {.max_lod = 1000, .anisotropy = anisotropy});
    call.run(unit.view(image), &sampler);
    return std::array{std::round(call.result(0, 0) * 256) / 256, std::round(call.result(1, 0) * 256) / 256};
  };
  CHECK(sample(ImageAction::sample, 16) == std::array{0.5f, 1.0f});
  const SamplerState magnifies_linearly = {.mag_filter = Filter::linear, .mip_filter = MipFilter::nearest};
  CHECK(sample(ImageAction::sample, 16, magnifies_linearly)[1] == 1);
  CHECK(sample(ImageAction::sample, 1) == std::array{0.0f, 0.0f});
  CHECK(sample(ImageAction::query_level, 1) == std::array{3.0f, 3.0f});
  CHECK(sample(ImageAction::query_level, 2) == std::array{2.0f, 2.0f});
}

TEST_CASE("stores and loads reach dense and scattered texels, and none outside the view") {
  Unit unit;
  for (const VkFormat format :
       {VK_FORMAT_R8_UNORM, VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_R16G16B16A16_UNORM, VK_FORMAT_R32G32B32A32_SFLOAT}) {
    TestImage image(format, {11, 3, 2}, 1, false);
    const engine::TextureView view = unit.view(image);
    // A row, a row that runs off the edge, and then rows and layers that are partly outside. Lane 9 is inactive.
    const auto place = [](int lane) {
      return lane < 16 ? std::array{lane, 1, 1} : std::array{lane - 20, lane % 5 - 1, lane % 2 * 2};
    };
    const auto is_inside = [&](int lane) {
      const auto [x, y, z] = place(lane);
      return x >= 0 && x < 11 && y >= 0 && y < 3 && z < 2;
    };
    const auto prepare = [&](ImageAction action) {
      Call call(ImageOperation{.action = action, .arrayed = 1}, 32);
      for (int lane = 0; lane < 32; ++lane) call.set({0, 3}, lane, place(lane));
      return call;
    };
    std::vector<std::byte> expected = image.bytes;
    Call store = prepare(ImageAction::store);
    store.request.components = 0;
    store.is_active(9) = 0;
    for (int lane = 0; lane < 32; ++lane) {
      const auto [x, y, z] = place(lane);
      if (is_inside(lane) && lane != 9)
        std::fill_n(&expected[image.at(0, x, y, z) - image.bytes.data()], image.format.bytes, std::byte{0});
    }
    store.run(view);
    CHECK(image.bytes == expected);

    image.fill([n = 0]() mutable { return ++n % 256 / 255.0; });
    Call load = prepare(ImageAction::load);
    load.run(view);
    for (int lane = 0; lane < 32; ++lane) {
      const auto [x, y, z] = place(lane);
      CHECK(load.result(0, lane) == doctest::Approx(is_inside(lane) ? image.texel(0, x, y, z)[0] : 0));
    }
  }
}

TEST_CASE("a routine that cannot be compiled gives zeros, and its cause is told once") {
  engine::Routines routines(
      [](const RoutineSource&) -> std::unique_ptr<codegen::Executable> { throw std::runtime_error("no room"); });
  std::string causes;
  engine::TextureUnit unit(routines, [&](const char* cause) { causes += cause; });
  const TestImage image(VK_FORMAT_R8G8B8A8_UNORM, {2, 2, 1}, 1, false);
  const engine::TextureView view(unit, image.levels, ViewState());
  const engine::TextureSampler sampler(trilinear, every_level);
  for (int i = 0; i < 2; ++i) {
    Call call(ImageOperation{.action = ImageAction::sample_level});
    call.set(5, {.at = {0.5, 0.5}});
    call.run(view, &sampler);
    CHECK(call.word(0, 5) == 0);
  }
  CHECK(causes == "no room");
}

}  // namespace
}  // namespace scoria::fixed_function::test
