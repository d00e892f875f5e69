// The inexact expansions stay within Vulkan's bounds, and give what users expect of special values.
#include <cmath>
#include <numbers>
#include <random>

#include "tests/ir/pass_check.h"
#include "tests/ir/passes/lower/lowered_operation.h"

namespace scoria::ir {
namespace {

constexpr double pi = std::numbers::pi;
constexpr double infinity = HUGE_VAL;

class Lowered {
 public:
  explicit Lowered(Op op, unsigned bits = 32) : lowered_(op, bits, bits), bits_(bits) {}

  double operator()(double x) { return decode_float(bits_, lowered_(encode_float(bits_, x))); }

  // The largest ratio of the error to `bound(x, exact)`, over seeded values of `argument(low..high)`.
  template <typename Argument, typename Exact, typename Bound>
  double worst(double low, double high, Argument argument, Exact exact, Bound bound) {
    std::mt19937 random(1);
    double worst = 0;
    for (int i = 0; i < 4000; ++i) {
      const double x = decode_float(bits_, encode_float(bits_, argument(std::lerp(low, high, random() * 0x1p-32))));
      const double ratio = std::fabs((*this)(x)-exact(x)) / bound(x, exact(x));
      worst = std::isnan(ratio) ? infinity : std::max(worst, ratio);
    }
    return worst;
  }

 private:
  LoweredOperation lowered_;
  unsigned bits_;
};

double ulp(double x, int fraction_bits = 23) { return std::ldexp(1, std::ilogb(x) - fraction_bits); }
double same(double x) { return x; }
double exact_exp2(double x) { return std::exp2(x); }
double exact_log2(double x) { return std::log2(x); }
double exact_sin(double x) { return std::sin(x); }
double exact_cos(double x) { return std::cos(x); }
auto absolute(double bound) {
  return [bound](double, double) { return bound; };
}
auto ulps(double count, int fraction_bits = 23) {
  return [=](double, double exact) { return count * ulp(exact, fraction_bits); };
}

TEST_CASE("exp2 is within 3 ULP, and exact at integers") {
  Lowered exp2(Op::fexp2);
  CHECK(exp2.worst(-126, 128, same, exact_exp2, ulps(3)) < 1);
  CHECK(exp2.worst(-1, 1, same, exact_exp2, ulps(3)) < 1);
  for (int n = -126; n < 128; ++n) CHECK(exp2(n) == std::ldexp(1, n));
  for (const double x : {-1e-10, 1e-10}) CHECK(exp2(x) == 1);
  for (const double x : {-200.0, -1e30, -infinity}) CHECK(exp2(x) == 0);
  for (const double x : {128.0, 1e30, infinity}) CHECK(exp2(x) == infinity);
  CHECK(std::isfinite(exp2(std::nextafter(128.0F, 0.0F))));
  CHECK(std::isnan(exp2(NAN)));
}

TEST_CASE("log2 is within 3 ULP, or 2^-21 near 1, and exact at powers of two") {
  Lowered log2(Op::flog2);
  CHECK(log2.worst(0.5, 2, same, exact_log2, absolute(0x1p-21)) < 1);
  for (const auto& [low, high] : {std::pair(-126, -1), {-2, -1}, {1, 2}, {1, 128}}) {
    CHECK(log2.worst(low, high, exact_exp2, exact_log2, ulps(3)) < 1);
  }
  for (int n = -126; n < 128; ++n) CHECK(log2(std::ldexp(1, n)) == n);
  for (const double x : {0.0, -0.0}) CHECK(log2(x) == -infinity);
  for (const double x : {-1.0, -1.5, -infinity, std::nan("")}) CHECK(std::isnan(log2(x)));
  CHECK(log2(infinity) == infinity);
  CHECK(log2(std::numeric_limits<float>::max()) == 128);
}

TEST_CASE("sin and cos are within 3e-7, for arguments in the thousands too") {
  Lowered sin(Op::fsin);
  Lowered cos(Op::fcos);
  for (const double reach : {pi, 10000.0}) {
    CHECK(sin.worst(-reach, reach, same, exact_sin, absolute(3e-7)) < 1);
    CHECK(cos.worst(-reach, reach, same, exact_cos, absolute(3e-7)) < 1);
  }
  CHECK(sin.worst(-100, 0, exact_exp2, exact_sin, ulps(3)) < 1);
  CHECK(sin(0) == 0);
  CHECK(std::signbit(sin(-0.0)));
  CHECK(sin(pi / 2) == 1);
  CHECK(cos(0) == 1);
  CHECK(cos(pi) == -1);
  for (const double x : {infinity, std::nan("")}) CHECK((std::isnan(sin(x)) && std::isnan(cos(x))));
}

TEST_CASE("sin and cos never leave [-1, 1]") {
  const auto zero = [](double) { return 0.0; };
  for (const Op op : {Op::fsin, Op::fcos}) {
    Lowered function(op);
    CHECK(function.worst(pi / 2 - 0.001, pi / 2 + 0.001, same, zero, absolute(1)) <= 1);
    CHECK(function.worst(-10, 127, exact_exp2, zero, absolute(1)) <= 1);
  }
}

TEST_CASE("the inverse square root is within 2 ULP") {
  const auto exact = [](double x) { return static_cast<double>(1 / std::sqrt(static_cast<long double>(x))); };
  CHECK(Lowered(Op::frsq).worst(-126, 128, exact_exp2, exact, ulps(2)) < 1);
  CHECK(Lowered(Op::frsq, 64).worst(-1000, 1000, exact_exp2, exact, ulps(2, 52)) < 1);
  CHECK(Lowered(Op::frsq)(0) == infinity);
}

TEST_CASE("a 16-bit transcendental is within 1 ULP") {
  CHECK(Lowered(Op::fexp2, 16).worst(-14, 15, same, exact_exp2, ulps(1, 10)) < 1);
  CHECK(Lowered(Op::flog2, 16).worst(-24, -1, exact_exp2, exact_log2, ulps(1, 10)) < 1);
}

TEST_CASE("the sine and cosine of one value share their range reduction") {
  const auto shader = parse_valid(R"(
    %x:32 = load_at buffer 0, 0
    %sin:32 = fsin %x
    %cos:32 = fcos %x
    store_at buffer 0, 0, %sin, %cos)");
  lower_alu(*shader, get_entrypoint(*shader), poorest_target());
  size_t count = 0;
  for (const Instr& instr : get_entrypoint(*shader).body.instrs()) count += is_alu(instr.op);
  CHECK(count == LoweredOperation(Op::fsin, 32, 32).alu_count() + 5);
}

}  // namespace
}  // namespace scoria::ir
