// Rules for bitwise and boolean logic, integer comparisons and selects.
#pragma once

#include "ir/rules/rule.h"

namespace scoria::ir::rules {

inline bool gives_boolean(const Match& match) { return match.bits == 1; }
inline bool reads_booleans(const Match& match) { return match.source_bits == 1; }

inline constexpr Rule logic_rules[] = {
    {iand(x, 0), 0},
    {iand(x, -1), x},
    {iand(x, x), x},
    {iand(x, inot(x)), 0},
    {iand(iand(x, k), m), iand(x, iand(k, m))},
    {iand(iand(x, y), x), iand(x, y)},
    {iand(iand(x, y), y), iand(x, y)},
    {iand(inot(x), inot(y)), inot(ior(x, y))},
    {ior(x, 0), x},
    {ior(x, -1), -1},
    {ior(x, x), x},
    {ior(x, inot(x)), -1},
    {ior(ior(x, k), m), ior(x, ior(k, m))},
    {ior(ior(x, y), x), ior(x, y)},
    {ior(ior(x, y), y), ior(x, y)},
    {ior(inot(x), inot(y)), inot(iand(x, y))},
    {ixor(x, 0), x},
    {ixor(x, -1), inot(x)},
    {ixor(x, x), 0},
    {ixor(ixor(x, k), m), ixor(x, ixor(k, m))},
    {ixor(ixor(x, y), x), y},
    {ixor(ixor(x, y), y), x},

    {inot(inot(x)), x},
    {inot(ieq(x, y)), ine(x, y)},
    {inot(ine(x, y)), ieq(x, y)},
    {inot(ilt(x, y)), ige(x, y)},
    {inot(ige(x, y)), ilt(x, y)},
    {inot(ult(x, y)), uge(x, y)},
    {inot(uge(x, y)), ult(x, y)},

    {ieq(x, x), true},
    {ine(x, x), false},
    {ilt(x, x), false},
    {ige(x, x), true},
    {ult(x, x), false},
    {uge(x, x), true},
    {ult(x, 0), false},
    {uge(x, 0), true},
    {ult(0, x), ine(x, 0)},
    {ieq(x, true), x, reads_booleans},
    {ieq(x, false), inot(x), reads_booleans},
    {ine(x, false), x, reads_booleans},
    {ine(x, true), inot(x), reads_booleans},
    {ieq(isub(x, y), 0), ieq(x, y)},
    {ine(isub(x, y), 0), ine(x, y)},
    {ieq(select(x, k, m), n), select(x, ieq(k, n), ieq(m, n))},
    {ine(select(x, k, m), n), select(x, ine(k, n), ine(m, n))},

    {select(true, x, y), x},
    {select(false, x, y), y},
    {select(x, y, y), y},
    {select(inot(x), y, z), select(x, z, y)},
    {select(x, select(x, y, z), w), select(x, y, w)},
    {select(x, y, select(x, z, w)), select(x, y, w)},
    {select(x, true, y), ior(x, y), gives_boolean},
    {select(x, y, false), iand(x, y), gives_boolean},
    {select(x, false, y), iand(inot(x), y), gives_boolean},
    {select(x, y, true), ior(inot(x), y), gives_boolean},

    // What remains of short-circuit && and ||. The latter branches on the negation of its first operand.
    {select(x, y, x), iand(x, y)},
    {select(x, x, y), ior(x, y)},
    {select(ine(x, y), z, ieq(x, y)), ior(ieq(x, y), z)},
    {select(ieq(x, y), z, ine(x, y)), ior(ine(x, y), z)},
    {select(ige(x, y), z, ilt(x, y)), ior(ilt(x, y), z)},
    {select(ilt(x, y), z, ige(x, y)), ior(ige(x, y), z)},
    {select(uge(x, y), z, ult(x, y)), ior(ult(x, y), z)},
    {select(ult(x, y), z, uge(x, y)), ior(uge(x, y), z)},
};

}  // namespace scoria::ir::rules
