// Every exact expansion, of lower_alu and of lower_int64, gives the bits that ir/evaluate does.
#include <fmt/core.h>

#include <cmath>
#include <random>

#include "tests/ir/pass_check.h"
#include "tests/ir/passes/lower/lowered_operation.h"

namespace scoria::ir {
namespace {

using Numbers = std::vector<uint64_t>;

constexpr unsigned integer_widths[] = {8, 16, 32, 64};
constexpr unsigned float_widths[] = {16, 32, 64};

// Edge values, then `count` seeded ones of every magnitude.
Numbers integers(unsigned bits, size_t count) {
  const uint64_t top = uint64_t{1} << (bits - 1);
  const uint64_t half = uint64_t{1} << bits / 2;
  Numbers numbers = {0, 1, 2, 3, 7, 10, half - 1, half, half + 1, top - 1, top, top + 1, ~0ULL, ~1ULL, ~6ULL};
  std::mt19937_64 random(bits);
  for (size_t i = 0; i < count; ++i) {
    const uint64_t raw = random();
    const uint64_t magnitude = (raw & bit_mask(bits)) >> random() % bits;
    numbers.push_back(i % 3 == 0 ? -magnitude : magnitude);
  }
  for (uint64_t& number : numbers) number &= bit_mask(bits);
  return numbers;
}

// Around each power of two: the numbers that lie on, just under and just over a tie between two floats.
Numbers integers_near_ties(unsigned bits) {
  Numbers numbers = integers(bits, 300);
  for (unsigned top = 0; top < bits; ++top) {
    for (const unsigned precision : {11, 24, 53}) {
      const uint64_t tie = uint64_t{1} << top | (uint64_t{1} << top >> precision);
      for (const uint64_t number : {tie - 1, tie, tie + 1, -tie - 1, -tie, 1 - tie}) {
        numbers.push_back(number & bit_mask(bits));
      }
    }
  }
  return numbers;
}

Numbers floats(unsigned bits, size_t count) {
  Numbers numbers;
  const auto add = [&](double number) {
    const uint64_t encoded = encode_float(bits, number);
    numbers.insert(numbers.end(), {encoded, encoded ^ uint64_t{1} << (bits - 1)});
  };
  for (const double number : {0.0, 0.5, 1.0, 2.5, 1e-300, 1e300, HUGE_VAL, std::nan("")}) add(number);
  std::mt19937_64 random(bits);
  for (size_t i = 0; i < count; ++i) {
    const auto fraction = static_cast<double>(random());
    add(std::ldexp(fraction, static_cast<int>(random() % (bits == 16 ? 40 : 92)) - 90));
  }
  return numbers;
}

// With the neighbours of the integer types' limits, and of ties between 16-bit floats.
Numbers floats_near_edges(unsigned bits) {
  Numbers numbers = floats(bits, 200);
  for (const double edge : {0x1p31, 0x1p32, 0x1p63, 0x1p64, 1 + 0x1p-11, 1 + 0x3p-11, 0x1p-25, 0x3p-25, 65520.0}) {
    for (const int step : {-1, 0, 1}) {
      for (const int sign : {1, -1}) numbers.push_back((encode_float(bits, sign * edge) + step) & bit_mask(bits));
    }
  }
  return numbers;
}

bool is_specified(Op op, unsigned bits, unsigned source_bits, uint64_t a) {
  if (info(op).signature != Signature::float_to_integer) return true;
  const double whole = std::trunc(decode_float(source_bits, a));
  const double limit = std::ldexp(1.0, static_cast<int>(op == Op::f2i ? bits - 1 : bits));
  return whole < limit && whole >= (op == Op::f2i ? -limit : 0);
}

bool both_nan(Op op, unsigned bits, uint64_t x, uint64_t y) {
  const Signature signature = info(op).signature;
  if (signature != Signature::floating && signature != Signature::float_to_float) return false;
  return std::isnan(decode_float(bits, x)) && std::isnan(decode_float(bits, y));
}

// On every pair of an `a` and a `b`. A third operand is the `a` again.
void check_on(LoweredOperation& lowered, Op op, unsigned bits, unsigned source_bits, const Numbers& as,
              const Numbers& bs) {
  std::string mismatch;
  for (const uint64_t a : as) {
    if (!is_specified(op, bits, source_bits, a)) continue;
    for (const uint64_t b : bs) {
      const uint64_t expected = evaluate(op, bits, source_bits, a, b, a);
      if (const uint64_t actual = lowered(a, b, a); actual != expected && !both_nan(op, bits, actual, expected)) {
        mismatch = fmt::format("{}:{} of {:#x}:{}, {:#x} is {:#x}, not {:#x}", info(op).name, bits, a, source_bits, b,
                               actual, expected);
      }
    }
  }
  CHECK(mismatch == "");
}

void check(Op op, unsigned bits, unsigned source_bits, const Numbers& as, const Numbers& bs = {0}) {
  LoweredOperation lowered(op, bits, source_bits);
  check_on(lowered, op, bits, source_bits, as, bs);
  const bool gives_float = info(op).signature == Signature::integer_to_float || op == Op::f2f;
  const bool has_doubles = (gives_float && bits == 64) || (is_float_arithmetic(op) && source_bits == 64);
  if ((bits != 64 && source_bits != 64) || has_doubles) return;
  LoweredOperation split(op, bits, source_bits, {}, Halves::apart);
  check_on(split, op, bits, source_bits, as, bs);
}

template <typename Check>
void for_each_exact_op(std::initializer_list<Signature> signatures, Check check_op) {
  for (size_t index = 0; index < op_count; ++index) {
    const auto op = static_cast<Op>(index);
    for (const Signature signature : signatures) {
      if (info(op).signature == signature && !(info(op).traits & trait::inexact)) check_op(op, signature);
    }
  }
}

TEST_CASE("lower_alu keeps the bits of every integer operation") {
  using enum Signature;
  for_each_exact_op({integer, logic, shift, count, equality, integer_compare}, [](Op op, Signature signature) {
    for (const unsigned source_bits : integer_widths) {
      const bool compares = signature == equality || signature == integer_compare;
      const unsigned bits = compares ? 1 : signature == count ? 32 : source_bits;
      if (info(op).operands == 1) {
        check(op, bits, source_bits, integers_near_ties(source_bits));
      } else {
        check(op, bits, source_bits, integers(source_bits, 12), integers(signature == shift ? 32 : source_bits, 12));
      }
    }
  });
}

TEST_CASE("lower_alu divides 64-bit numbers exactly on both sides of each multiple") {
  LoweredOperation divide(Op::udiv, 64, 64);
  LoweredOperation split(Op::udiv, 64, 64, {}, Halves::apart);
  std::mt19937_64 random(1);
  for (const uint64_t divisor : integers(64, 400)) {
    const uint64_t multiple = divisor ? random() / divisor * divisor : 0;
    for (LoweredOperation* lowered : {&divide, &split}) {
      check_on(*lowered, Op::udiv, 64, 64, {multiple - 1, multiple, multiple + 1, ~0ULL}, {divisor});
    }
  }
  CHECK(divide.alu_count() < 70);
}

TEST_CASE("lower_alu divides by constants exactly") {
  for (const Op op : {Op::udiv, Op::idiv, Op::umod, Op::irem, Op::imod}) {
    for (const unsigned bits : integer_widths) {
      for (const uint64_t divisor : integers(bits, 10)) {
        Numbers dividends = integers(bits, 10);
        for (const uint64_t limit : {bit_mask(bits), bit_mask(bits - 1)}) {
          const uint64_t multiple = limit - limit % std::max<uint64_t>(divisor, 1);
          dividends.insert(dividends.end(), {multiple, (multiple - 1) & limit, -multiple & bit_mask(bits)});
        }
        LoweredOperation lowered(op, bits, bits, divisor);
        check_on(lowered, op, bits, bits, dividends, {divisor});
        if (bits < 64) continue;
        LoweredOperation split(op, bits, bits, divisor, Halves::apart);
        check_on(split, op, bits, bits, dividends, {divisor});
      }
    }
  }
}

TEST_CASE("lower_int64 shifts by every constant") {
  for (const Op op : {Op::ishl, Op::ishr, Op::ushr}) {
    for (uint64_t count = 0; count < 66; ++count) {
      LoweredOperation split(op, 64, 64, count, Halves::apart);
      check_on(split, op, 64, 64, integers(64, 6), {count});
    }
  }
}

TEST_CASE("lower_alu keeps the bits of every exact float operation") {
  for_each_exact_op({Signature::floating, Signature::float_compare}, [](Op op, Signature signature) {
    check(op, signature == Signature::floating ? 16 : 1, 16, floats(16, 8), floats(16, 8));
  });
}

TEST_CASE("lower_alu keeps the bits of every conversion, so none rounds twice") {
  for (const unsigned integer_bits : integer_widths) {
    for (const unsigned other_bits : integer_widths) {
      for (const Op op : {Op::u2u, Op::i2i}) check(op, other_bits, integer_bits, integers(integer_bits, 20));
    }
    for (const unsigned float_bits : float_widths) {
      for (const Op op : {Op::u2f, Op::i2f}) check(op, float_bits, integer_bits, integers_near_ties(integer_bits));
      for (const Op op : {Op::f2u, Op::f2i}) check(op, integer_bits, float_bits, floats_near_edges(float_bits));
    }
  }
  for (const unsigned source_bits : float_widths) {
    for (const unsigned bits : float_widths) check(Op::f2f, bits, source_bits, floats_near_edges(source_bits));
    if (source_bits > 16) check(Op::f2f_rtz, 16, source_bits, floats_near_edges(source_bits));
  }
}

TEST_CASE("build_udiv gives the quotient") {
  Shader shader;
  Builder b(shader, Cursor::at_end(shader.functions.emplace_back().impl.body));
  for (const uint32_t divisor : {1, 3, 7, 64, 641}) {
    for (const uint64_t x : integers(32, 20)) CHECK(build_udiv(b, b.u32(x), divisor)->is_constant(x / divisor));
  }
}

auto for_target(const AluOptions& options) {
  return [options](Shader& shader, Impl& impl) { return lower_alu(shader, impl, options); };
}

TEST_CASE("lower_alu turns a constant divisor into a product, even where the target divides") {
  check_pass(for_target({}), R"(
    %x:32 = load_at buffer 0, 0
    %q:32 = udiv %x, 10
    store_at buffer 0, 0, %q)",
             R"(
    %x:32 = load_at buffer 0, 0
    %high:32 = umul_high %x, 0xcccccccd
    %q:32 = ushr %high, 3
    store_at buffer 0, 0, %q)");
}

TEST_CASE("lower_alu converts an unsigned number that is known to be small as a signed one") {
  check_pass(for_target(poorest_target()), R"(
    %x:32 = load_at buffer 0, 0
    %small:32 = ushr %x, 8
    %f:32 = u2f %small
    store_at buffer 0, 0, %f)",
             R"(
    %x:32 = load_at buffer 0, 0
    %small:32 = ushr %x, 8
    %f:32 = i2f %small
    store_at buffer 0, 0, %f)");
}

TEST_CASE("lower_alu leaves alone what the target has at that width") {
  check_unchanged(for_target({.missing_64 = op_set({Op::idiv, Op::i2f})}), R"(
    %x:32 = load_at buffer 0, 0
    %q:32 = idiv %x, %x
    %f:64 = i2f %q
    %byte:8 = u2u %q
    %zero:1 = ieq %q, 0
    %chosen:8 = select %zero, %byte, 1
    store_at buffer 0, 0, %chosen)");
}

TEST_CASE("lower_alu names a missing operation that it cannot expand") {
  const auto shader = parse_valid("%x:32 = load_at buffer 0, 0; %y:32 = iadd %x, %x");
  CHECK_THROWS_WITH(lower_alu(*shader, get_entrypoint(*shader), {.missing_32 = op_set({Op::iadd})}),
                    "the target lacks 32-bit iadd, which has no expansion");
}

}  // namespace
}  // namespace scoria::ir
