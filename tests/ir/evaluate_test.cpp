// The meaning of the ALU operations at their edges, against values worked out from the definitions.
#include "ir/evaluate.h"

#include <doctest/doctest.h>

#include <cmath>
#include <ostream>

namespace scoria::ir {
namespace {

struct Case {
  Op op;
  unsigned bits;
  unsigned source_bits;
  std::array<uint64_t, 3> operands;
  uint64_t result;
};

void check_cases(std::initializer_list<Case> cases) {
  for (const Case& c : cases) {
    INFO(info(c.op).name, " of ", c.operands[0], ", ", c.operands[1], " to ", c.bits, " bits");
    CHECK(evaluate(c.op, c.bits, c.source_bits, c.operands[0], c.operands[1], c.operands[2]) == c.result);
  }
}

constexpr uint64_t least_64 = uint64_t{1} << 63;
constexpr uint64_t ones_64 = ~uint64_t{0};

TEST_CASE("integers wrap, and shift counts are taken modulo the width") {
  using enum Op;
  check_cases({
      {iadd, 8, 8, {0xff, 2}, 1},
      {ineg, 16, 16, {0x8000}, 0x8000},
      {iabs, 64, 64, {least_64}, least_64},
      {iabs, 8, 8, {0xfe}, 2},
      {umul_high, 64, 64, {ones_64, ones_64}, ones_64 - 1},
      {imul_high, 64, 64, {least_64, 2}, ones_64},
      {imul_high, 8, 8, {0x80, 0x80}, 0x40},
      {imin, 16, 16, {0xffff, 1}, 0xffff},
      {inot, 1, 1, {0}, 1},
      {ishl, 8, 8, {1, 9}, 2},
      {ishr, 16, 16, {0x8000, 31}, 0xffff},
      {ushr, 64, 64, {least_64, 64}, least_64},
      {bit_reverse, 8, 8, {0x03}, 0xc0},
      {bit_count, 32, 64, {ones_64}, 64},
      {find_lsb, 32, 8, {0}, 0xffffffff},
      {ufind_msb, 32, 64, {0}, 0xffffffff},
      {ufind_msb, 32, 16, {0x8001}, 15},
      {ilt, 1, 8, {0x80, 0}, 1},
      {i2i, 16, 8, {0x80}, 0xff80},
      {pack_64, 64, 32, {1, 2}, 0x200000001},
  });
}

TEST_CASE("division has a result for every divisor") {
  using enum Op;
  check_cases({
      {udiv, 32, 32, {7, 0}, 7},
      {umod, 32, 32, {7, 0}, 0},
      {idiv, 64, 64, {least_64, ones_64}, least_64},
      {irem, 64, 64, {least_64, ones_64}, 0},
      {idiv, 8, 8, {0xf9, 2}, 0xfd},  // -7 and 2
      {irem, 8, 8, {0xf9, 2}, 0xff},
      {imod, 8, 8, {0xf9, 2}, 1},
      {imod, 8, 8, {7, 0xfe}, 0xff},
      {imod, 8, 8, {6, 0xfe}, 0},
  });
}

TEST_CASE("floats keep signed zeros and denormals, and treat NaNs as the table says") {
  using enum Op;
  constexpr uint64_t nan = 0x7fc00000;
  constexpr uint64_t one = 0x3f800000;
  check_cases({
      {fadd, 32, 32, {0x80000000, 0x80000000}, 0x80000000},
      {fadd, 32, 32, {1, 1}, 2},
      {fdiv, 32, 32, {one, 0x80000000}, 0xff800000},
      {fsqrt, 32, 32, {0x80000000}, 0x80000000},
      {fneg, 32, 32, {0x7f800001}, 0xff800001},
      {fmin, 32, 32, {nan, one}, one},
      {fmax, 32, 32, {0, 0x80000000}, 0x80000000},
      {fround_even, 32, 32, {0x40200000}, 0x40000000},             // 2.5
      {fceil, 32, 32, {0xbf000000}, 0x80000000},                   // -0.5
      {ffma, 32, 32, {one + 1, one + 1, 0xbf800002}, 0x28800000},  // 2^-46, which a rounded product loses.
      {fge, 1, 32, {nan, nan}, 0},
      {fne, 1, 32, {nan, nan}, 1},
      {feq, 1, 16, {0, 0x8000}, 1},
  });
}

TEST_CASE("packed operations keep the parts of a word apart") {
  using enum Op;
  check_cases({
      {iadd_16x2, 32, 32, {0x0001ffff, 0x00010002}, 0x00020001},
      {isub_16x2, 32, 32, {0x00050000, 0x00010001}, 0x0004ffff},
      {imul_16x2, 32, 32, {0x00030100, 0x00050101}, 0x000f0100},
      {umul_high_16x2, 32, 32, {0xffff8000, 0xffff0004}, 0xfffe0002},
      {imul_round_16x2, 32, 32, {0xfffd0003, 0x40004000}, 0xffff0002},  // -1.5 and 1.5 round up.
      {umin_16x2, 32, 32, {0xffff0001, 0x00ff00ff}, 0x00ff0001},
      {idot_16x2, 32, 32, {0xffff0002, 0x00070003}, 0xffffffff},
      {merge_16x2, 32, 32, {0x11112222, 0x33334444}, 0x33332222},
      {usub_sat_8x4, 32, 32, {0x05010501, 0x01020105}, 0x04000400},
      {permute_8x4, 32, 32, {0x44332211, 0x80000703}, 0x00114444},
  });
}

TEST_CASE("conversions round once") {
  using enum Op;
  check_cases({
      {u2f, 32, 32, {0x01000001}, 0x4b800000},
      {u2f, 32, 64, {0x1000001000000001}, 0x5d800001},  // Through a double it would tie, and round down.
      {i2f, 64, 8, {0xff}, 0xbff0000000000000},
      {u2f, 16, 32, {65519}, 0x7bff},
      {u2f, 16, 32, {65520}, 0x7c00},
      {f2f, 16, 64, {0x3ff0020000000001}, 0x3c01},  // Through a float it would tie, and round down.
      {f2f, 16, 32, {0x33000000}, 0},               // 2^-25, half the least denormal.
      {f2f, 16, 32, {0x33000001}, 1},
      {f2f_rtz, 16, 32, {0x3f803fff}, 0x3c01},
      {f2f_rtz, 16, 32, {0xff7fffff}, 0xfbff},
      {f2f_rtz, 16, 32, {0x7f800000}, 0x7c00},
      {f2i, 8, 32, {0xbff00000}, 0xff},  // -1.875
      {f2u, 64, 32, {0x5f000000}, least_64},
      {fadd, 16, 16, {0x7bff, 0x4c00}, 0x7c00},  // 65504 + 16
  });
}

TEST_CASE("every 16-bit float decodes and encodes again, and a tie rounds to the even neighbour") {
  unsigned faults = 0;
  for (uint64_t half = 0; half < 0x7bff; ++half) {
    const double number = decode_float(16, half);
    const double tie = (number + decode_float(16, half + 1)) / 2;
    faults += encode_float(16, number) != half || encode_float(16, -number) != (half | 0x8000);
    faults += encode_float(16, tie) != half + half % 2;
    faults +=
        encode_float(16, std::nextafter(tie, 0)) != half || encode_float(16, std::nextafter(tie, 1e9)) != half + 1;
  }
  CHECK(faults == 0);
  CHECK(decode_float(16, 0x0001) == std::ldexp(1, -24));
  CHECK(decode_float(16, 0x7bff) == 65504);
  CHECK(std::isnan(decode_float(16, encode_float(16, NAN))));
}

TEST_CASE("atomics and empty reductions give what their operation implies") {
  using enum Op;
  CHECK(evaluate_atomic(AtomicOp::imin, 32, 1, 0xffffffff, 0) == 0xffffffff);
  CHECK(evaluate_atomic(AtomicOp::umin, 32, 1, 0xffffffff, 0) == 1);
  CHECK(evaluate_atomic(AtomicOp::compare_exchange, 64, 5, 6, 5) == 6);
  CHECK(evaluate_atomic(AtomicOp::compare_exchange, 64, 5, 6, 4) == 5);
  for (const Op op : {iadd, imul, imin, imax, umin, umax, iand, ior, ixor, fadd, fmul, fmin, fmax}) {
    for (const uint64_t value : {0x4248, 0xc248})
      CHECK(evaluate(op, 16, 16, reduction_identity(op, 16), value) == value);
  }
}

}  // namespace
}  // namespace scoria::ir
