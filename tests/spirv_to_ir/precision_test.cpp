// The inexact functions of GLSL.std.450 against Vulkan's bounds. Where a bound is inherited from a formula, the one
// here is tighter.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "tests/spirv_to_ir/examples/example.h"

namespace scoria::spirv {
namespace {

using std::numbers::pi;

struct Function {
  const char* expression;  // Of x, and of y, which runs over the same range in another order.
  double (*exact)(double x, double y);
  double low;
  double high;
  double ulps;
  double ulps_per_x = 0;
  double absolute = 0;
};

constexpr Function functions[] = {
    {"radians(x)", [](double x, double) { return x * pi / 180; }, -720, 720, 2},
    {"degrees(x)", [](double x, double) { return x * 180 / pi; }, -7, 7, 2},
    {"sin(x)", [](double x, double) { return std::sin(x); }, -pi, pi, 0, 0, 0x1p-11},
    {"cos(x)", [](double x, double) { return std::cos(x); }, -pi, pi, 0, 0, 0x1p-11},
    {"tan(x)", [](double x, double) { return std::tan(x); }, -1.5, 1.5, 8, 0, 0x1p-11},
    {"asin(x)", [](double x, double) { return std::asin(x); }, -1, 1, 5},
    {"acos(x)", [](double x, double) { return std::acos(x); }, -1, 1, 5},
    {"atan(x)", [](double x, double) { return std::atan(x); }, -50, 50, 5},
    {"atan(x, y)", [](double x, double y) { return std::atan2(x, y); }, -4, 4, 5},
    {"sinh(x)", [](double x, double) { return std::sinh(x); }, -10, 10, 32},
    {"cosh(x)", [](double x, double) { return std::cosh(x); }, -10, 10, 4, 2},
    {"tanh(x)", [](double x, double) { return std::tanh(x); }, -1000, 1000, 32},
    {"asinh(x)", [](double x, double) { return std::asinh(x); }, -1000, 1000, 32},
    {"acosh(x)", [](double x, double) { return std::acosh(x); }, 1, 1000, 4, 0, 0x1p-21},
    {"atanh(x)", [](double x, double) { return std::atanh(x); }, -0.99, 0.99, 32},
    {"exp(x)", [](double x, double) { return std::exp(x); }, -9, 11, 3, 2},
    {"exp2(x)", [](double x, double) { return std::exp2(x); }, -14, 15, 3, 2},
    {"log(x)", [](double x, double) { return std::log(x); }, 0.01, 1000, 3, 0, 0x1p-21},
    {"log2(x)", [](double x, double) { return std::log2(x); }, 0.01, 1000, 3, 0, 0x1p-21},
    {"pow(x, y)", [](double x, double y) { return std::pow(x, y); }, 0.25, 4, 24},
    {"pow(T2(x), T2(1, 5)).y", [](double x, double) { return std::pow(x, 5); }, 0, 8, 4},
    {"pow(T2(x), T2(37)).x", [](double x, double) { return std::pow(x, 37); }, 0.095, 1.25, 36},
    {"inversesqrt(x)", [](double x, double) { return 1 / std::sqrt(x); }, 0.01, 1000, 2},
    {"normalize(T2(x, y)).x", [](double x, double y) { return x / std::hypot(x, y); }, 0.5, 8, 5},
};

double ulp(double number, int fraction_bits, int least_exponent) {
  return std::ldexp(1.0, std::max(std::ilogb(number), least_exponent) - fraction_bits);
}

// Both ends, and many points near the middle, where odd functions cancel.
std::vector<Word> sample_points(const Function& function) {
  constexpr int count = 257;
  const auto point = [&](int i) {
    const double t = std::pow(2.0 * (i % count) / (count - 1) - 1, 3);
    return static_cast<float>(std::lerp(function.low, function.high, (t + 1) / 2));
  };
  std::vector<Word> points;
  for (int i = 0; i < count; ++i) points.insert(points.end(), {point(i), point(i * 100)});
  return points;
}

void check_function(const Function& function, unsigned bits) {
  const Spirv spirv = glsl(fmt::format(R"(
    #define T2 f{0}vec2
    void main() {{
      for (int i = 0; i < inputs.length(); i += 2) {{
        float{0}_t x = float{0}_t(f(i)), y = float{0}_t(f(i + 1));
        put(vec3(x, y, {1}));
      }}
    }})",
                                       bits, function.expression));
  const std::vector<Word> points = sample_points(function);
  const Words results = run(spirv, points);
  REQUIRE_EQ(results.size(), points.size() / 2 * 3);
  for (size_t i = 0; i < results.size(); i += 3) {
    const auto number = [&](size_t k) -> double { return std::bit_cast<float>(results[i + k]); };
    const double exact = function.exact(number(0), number(1));
    // At 16 bits, none of Vulkan's bounds is below 1 ULP.
    const double bound = bits == 16
                             ? std::min(function.ulps + 1, 2.0) * ulp(exact, 10, -14)
                             : (function.ulps + function.ulps_per_x * std::abs(number(0))) * ulp(exact, 23, -126);
    INFO(fmt::format("{} at {} bits, x = {}, y = {}", function.expression, bits, number(0), number(1)));
    REQUIRE_LE(std::abs(number(2) - exact), std::max(bound, function.absolute));
  }
}

TEST_CASE("32-bit functions are within Vulkan's bounds") {
  for (const Function& function : functions) check_function(function, 32);
}

TEST_CASE("16-bit functions are within Vulkan's bounds") {
  for (const Function& function : functions) check_function(function, 16);
}

TEST_CASE("16-bit angles are one product with a 16-bit constant, as Vulkan defines them") {
  const Words results = run(glsl("void main() { put(vec2(degrees(float16_t(f(0))), radians(float16_t(f(1))))); }"),
                            {1008 * 0x1p-24F, 114.0F});
  // With the exact constants, they would round to 1805 and 2037.
  CHECK_EQ(std::bit_cast<float>(results.at(0)), 1804 * 0x1p-19F);
  CHECK_EQ(std::bit_cast<float>(results.at(1)), 2038 * 0x1p-10F);
}

TEST_CASE("64-bit geometry keeps its precision") {
  const Words results = run(glsl(R"(
    void main() { put64(doubleBitsToUint64(normalize(dvec2(u(0), 1)).y)); put64(doubleBitsToUint64(length(dvec2(u(0), 1)))); })"),
                            {3});
  const auto number = [&](size_t i) {
    return std::bit_cast<double>(results.at(i) | uint64_t{results.at(i + 1)} << 32);
  };
  CHECK_LE(std::abs(number(0) - 1 / std::sqrt(10.0)), 1e-15);
  CHECK_EQ(number(2), std::sqrt(10.0));
}

}  // namespace
}  // namespace scoria::spirv
