// Rules for conversions, packing and unpacking. A conversion in a replacement takes the width of its place.
#pragma once

#include "ir/rules/rule.h"

namespace scoria::ir::rules {

inline bool x_has_result_width(const Match& match) { return match[x].bits == match.bits; }
inline bool x_fits_32_bits(const Match& match) { return match[x].bits <= 32; }

// Targets convert only to and from 32 bits, so other pairs of widths keep their two steps.
inline bool converts_in_one_step(const Match& match) {
  return x_has_result_width(match) || match[x].bits == 32 || match.bits == 32;
}
inline bool first_widens(const Match& match) {
  return match.source_bits > match[x].bits && converts_in_one_step(match);
}
inline bool second_narrows(const Match& match) { return match.bits < match.source_bits && converts_in_one_step(match); }

inline constexpr Rule conversion_rules[] = {
    {u2u(x), x, x_has_result_width},
    {i2i(x), x, x_has_result_width},
    {f2f(x), x, x_has_result_width},
    {u2u(u2u(x)), u2u(x), second_narrows},
    {i2i(u2u(x)), u2u(x), second_narrows},
    {u2u(i2i(x)), i2i(x), second_narrows},
    {i2i(i2i(x)), i2i(x), second_narrows},
    {u2u(u2u(x)), u2u(x), first_widens},
    {i2i(u2u(x)), u2u(x), first_widens},
    {i2i(i2i(x)), i2i(x), first_widens},
    {f2f(f2f(x)), f2f(x), first_widens},

    {u2u(select(x, k, m)), select(x, u2u(k), u2u(m))},
    {i2i(select(x, k, m)), select(x, i2i(k), i2i(m))},
    {u2f(select(x, k, m)), select(x, u2f(k), u2f(m))},
    {i2f(select(x, k, m)), select(x, i2f(k), i2f(m))},

    {pack_64(unpack_low(x), unpack_high(x)), x},
    {unpack_low(pack_64(x, y)), x},
    {unpack_high(pack_64(x, y)), y},
    {u2u(pack_64(x, y)), x, x_has_result_width},
    {i2i(pack_64(x, y)), x, x_has_result_width},
    {unpack_low(u2u(x)), u2u(x), x_fits_32_bits},
    {unpack_low(i2i(x)), i2i(x), x_fits_32_bits},
    {unpack_high(u2u(x)), 0, x_fits_32_bits},
};

}  // namespace scoria::ir::rules
