// Rules for integer arithmetic and shifts. Among the rules for one operation, the first that matches wins.
#pragma once

#include <bit>

#include "ir/rules/rule.h"

namespace scoria::ir::rules {

inline bool k_is_power_of_two(const Match& match) { return std::has_single_bit(match[k].literal()); }
inline bool k_is_positive_power_of_two(const Match& match) {
  return k_is_power_of_two(match) && match[k].signed_literal() > 0;
}
inline bool shifts_add_up(const Match& match) { return match[k].literal() + match[m].literal() < match.bits; }

inline constexpr Rule integer_rules[] = {
    {iadd(x, 0), x},
    {iadd(x, ineg(y)), isub(x, y)},
    {iadd(x, isub(0, y)), isub(x, y)},
    {iadd(isub(x, y), y), x},
    {isub(x, x), 0},
    {isub(x, k), iadd(x, ineg(k))},
    {isub(x, ineg(y)), iadd(x, y)},
    {isub(iadd(x, y), x), y},
    {isub(iadd(x, y), y), x},
    {isub(x, isub(x, y)), y},
    {ineg(ineg(x)), x},
    {ineg(isub(x, y)), isub(y, x)},
    {iabs(iabs(x)), iabs(x)},
    {iabs(ineg(x)), iabs(x)},

    {imul(x, 0), 0},
    {imul(x, -1), isub(0, x)},
    {imul(x, k), ishl(x, find_lsb(k)), k_is_power_of_two},
    {imul(imul(x, k), m), imul(x, imul(k, m))},
    {imul(ishl(x, k), m), imul(x, ishl(m, k))},
    {umul_high(x, 0), 0},
    {umul_high(x, 1), 0},
    {imul_high(x, 0), 0},
    {udiv(x, k), ushr(x, find_lsb(k)), k_is_power_of_two},
    {umod(x, k), iand(x, iadd(k, -1)), k_is_power_of_two},
    {imod(x, k), iand(x, iadd(k, -1)), k_is_positive_power_of_two},
    {idiv(x, 1), x},
    {irem(x, 1), 0},

    // Constants move outwards, so that an address is a base plus a constant, and neighbours share the base.
    {iadd(iadd(x, k), m), iadd(x, iadd(k, m))},
    {iadd(isub(k, x), m), isub(iadd(k, m), x)},
    {iadd(iadd(x, k), y), iadd(iadd(x, y), k)},
    {isub(iadd(x, k), y), iadd(isub(x, y), k)},
    {isub(x, iadd(y, k)), iadd(isub(x, y), ineg(k))},
    {imul(iadd(x, k), m), iadd(imul(x, m), imul(k, m))},
    {ishl(iadd(x, k), m), iadd(ishl(x, m), ishl(k, m))},

    {ishl(x, 0), x},
    {ishr(x, 0), x},
    {ushr(x, 0), x},
    {ishl(0, x), 0},
    {ishr(0, x), 0},
    {ushr(0, x), 0},
    {ishl(ishl(x, k), m), ishl(x, iadd(k, m)), shifts_add_up},
    {ishr(ishr(x, k), m), ishr(x, iadd(k, m)), shifts_add_up},
    {ushr(ushr(x, k), m), ushr(x, iadd(k, m)), shifts_add_up},
    {ushr(ishl(x, k), k), iand(x, ushr(-1, k))},
    {ishl(ushr(x, k), k), iand(x, ishl(-1, k))},

    {imin(x, x), x},
    {imax(x, x), x},
    {umin(x, x), x},
    {umax(x, x), x},
    {umin(x, 0), 0},
    {umin(x, -1), x},
    {umax(x, 0), x},
    {imin(imin(x, k), m), imin(x, imin(k, m))},
    {imax(imax(x, k), m), imax(x, imax(k, m))},
    {umin(umin(x, k), m), umin(x, umin(k, m))},
    {umax(umax(x, k), m), umax(x, umax(k, m))},
};

}  // namespace scoria::ir::rules
