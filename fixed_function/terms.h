// The vocabulary of the generators: ir's typed terms, with what fixed-function formulas need beyond them.
#pragma once

#include <array>

#include "ir/passes/lower/alu/terms.h"

namespace scoria::ir::alu {

inline Bool operator==(Int x, IntOperand y) { return compare(Op::ieq, x, y); }
inline Bool operator!=(Int x, IntOperand y) { return compare(Op::ine, x, y); }
// Between two terms those would be ambiguous with their own reversals.
inline Bool operator==(Int x, Int y) { return compare(Op::ieq, x, y); }
inline Bool operator!=(Int x, Int y) { return compare(Op::ine, x, y); }
inline Bool operator>=(Int x, IntOperand y) { return compare(Op::uge, x, y); }
inline Bool signed_less(Int x, IntOperand y) { return compare(Op::ilt, x, y); }
inline Int signed_shift_right(Int x, IntOperand count) { return shift(Op::ishr, x, count); }
inline Int signed_min(Int x, IntOperand y) { return binary(Op::imin, x, y); }
inline Int signed_max(Int x, IntOperand y) { return binary(Op::imax, x, y); }
inline Int min(Int x, IntOperand y) { return binary(Op::umin, x, y); }
inline Int max(Int x, IntOperand y) { return binary(Op::umax, x, y); }

inline Float operator-(Float x) { return unary(Op::fneg, x); }
inline Float operator-(double x, Float y) { return literal_like(y, x) - y; }
inline Float operator/(double x, Float y) { return literal_like(y, x) / y; }
inline Bool operator>=(Float x, FloatOperand y) { return x.apply<Bool>(Op::fge, 1, y.beside(x)); }
inline Bool operator==(Float x, FloatOperand y) { return x.apply<Bool>(Op::feq, 1, y.beside(x)); }
inline Bool operator==(Float x, Float y) { return x.apply<Bool>(Op::feq, 1, y.value); }
// Each gives y if either is a NaN.
inline Float min(Float x, FloatOperand y) { return binary(Op::fmin, x, y); }
inline Float max(Float x, FloatOperand y) { return binary(Op::fmax, x, y); }
// A NaN gives `low`.
inline Float clamp(Float x, FloatOperand low, FloatOperand high) { return min(max(x, low), high); }
inline Float abs(Float x) { return unary(Op::fabs, x); }
inline Float floor(Float x) { return unary(Op::ffloor, x); }
inline Float round_even(Float x) { return unary(Op::fround_even, x); }
inline Float exp2(Float x) { return unary(Op::fexp2, x); }
inline Float log2(Float x) { return unary(Op::flog2, x); }
inline Float lerp(Float x, Float y, FloatOperand weight) { return fma(y - x, weight, x); }

// Between floats and signed 32-bit integers.
inline Float to_float(Int x) { return x.apply<Float>(Op::i2f, 32); }
inline Int truncate(Float x) { return x.apply<Int>(Op::f2i, 32); }
inline Int widen_to_64(Int x) { return resize(Op::u2u, 64, x); }

}  // namespace scoria::ir::alu

namespace scoria::fixed_function {

using ir::alu::Bool;
using ir::alu::Float;
using ir::alu::Int;

}  // namespace scoria::fixed_function
