// Rules for floats. None decides a comparison or reassociates a sum, though Vulkan would allow it: shaders test for
// NaN with x != x, and round by adding and subtracting a large number.
#pragma once

#include <cmath>

#include "ir/evaluate.h"
#include "ir/rules/rule.h"

namespace scoria::ir::rules {

inline double real_value(const Instr& constant) { return decode_float(constant.bits, constant.literal()); }

// Whether a float of this width holds `number` to full precision.
inline bool is_normal(unsigned bits, double number) {
  const int max_exponent = bits == 16 ? 15 : bits == 32 ? 127 : 1023;
  return std::isnormal(number) && std::abs(std::ilogb(number)) < max_exponent;
}

inline bool k_is_negative_zero(const Match& match) { return match[k].literal() == uint64_t{1} << (match.bits - 1); }
inline bool k_has_reciprocal(const Match& match) { return is_normal(match.bits, real_value(match[k])); }
inline bool k_has_exact_reciprocal(const Match& match) {
  int exponent = 0;
  return k_has_reciprocal(match) && std::fabs(std::frexp(real_value(match[k]), &exponent)) == 0.5;
}
inline bool k_times_m_is_normal(const Match& match) {
  return is_normal(match.bits, real_value(match[k]) * real_value(match[m]));
}

inline constexpr Rule float_rules[] = {
    {fneg(fneg(x)), x},
    {fabs(fneg(x)), fabs(x)},
    {fabs(fabs(x)), fabs(x)},
    {fadd(x, k), x, k_is_negative_zero},
    {fadd(x, fneg(y)), fsub(x, y)},
    {fsub(x, 0.0), x},
    {fsub(x, fneg(y)), fadd(x, y)},
    {fmul(x, 1.0), x},
    {fmul(fneg(x), fneg(y)), fmul(x, y)},
    {fmul(fneg(x), k), fmul(x, fneg(k))},
    {fmul(fabs(x), fabs(x)), fmul(x, x)},
    {fdiv(x, k), fmul(x, fdiv(1.0, k)), k_has_exact_reciprocal},
    {fdiv(fneg(x), fneg(y)), fdiv(x, y)},
    {ffma(x, 1.0, y), fadd(x, y)},
    {ffma(1.0, x, y), fadd(x, y)},
    {ffma(fneg(x), fneg(y), z), ffma(x, y, z)},
    {fmin(x, x), x},
    {fmax(x, x), x},
    {fmin(fmin(x, y), y), fmin(x, y)},
    {fmax(fmax(x, y), y), fmax(x, y)},
    {ffloor(ffloor(x)), ffloor(x)},
    {flt(fneg(x), fneg(y)), flt(y, x)},
    {fge(fneg(x), fneg(y)), fge(y, x)},
    {inot(feq(x, y)), fne(x, y)},
    {inot(fne(x, y)), feq(x, y)},
    {select(fne(x, y), z, feq(x, y)), ior(feq(x, y), z)},
    {select(feq(x, y), z, fne(x, y)), ior(fne(x, y), z)},

    {fdiv(x, k), fmul(x, fdiv(1.0, k)), Holds::unless_exact, k_has_reciprocal},

    {fadd(x, 0.0), x, Holds::for_plain_floats},
    {fmul(x, 0.0), 0.0, Holds::for_plain_floats},
    {fmul(fmul(x, k), m), fmul(x, fmul(k, m)), Holds::for_plain_floats, k_times_m_is_normal},
    {ffma(x, 0.0, y), y, Holds::for_plain_floats},
    {ffma(0.0, x, y), y, Holds::for_plain_floats},
    {ffma(x, y, 0.0), fmul(x, y), Holds::for_plain_floats},
    {fneg(fsub(x, y)), fsub(y, x), Holds::for_plain_floats},
};

}  // namespace scoria::ir::rules
