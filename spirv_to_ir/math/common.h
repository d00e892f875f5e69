// GLSL's common functions, as the specification defines them.
#pragma once

#include "spirv_to_ir/math/float_bits.h"

namespace scoria::spirv {

inline Real sign(Real x) { return select(0.0 < x, 1.0, select(x < 0.0, -1.0, x)); }
inline Real fract(Real x) { return x - x.apply(ir::Op::ffloor); }
inline Real clamp(Real x, Real low, Real high) { return min(max(x, low), high); }
inline Real mix(Real x, Real y, Real a) { return x * (1.0 - a) + y * a; }
inline Real step(Real edge, Real x) { return select(x < edge, 0.0, x.like(1.0)); }

inline Real smooth_step(Real from, Real to, Real x) {
  const Real t = min(max((x - from) / (to - from), 0.0), 1.0);
  return t * t * (3.0 - 2.0 * t);
}

// These prefer a number to a NaN. The IR's own give their second operand if either is a NaN.
inline Real min_number(Real x, Real y) {
  const Exact exact(x.b);
  return select(is_nan(y), x, min(x, y));
}

inline Real max_number(Real x, Real y) {
  const Exact exact(x.b);
  return select(is_nan(y), x, max(x, y));
}

inline Real clamp_number(Real x, Real low, Real high) { return min_number(max_number(x, low), high); }

}  // namespace scoria::spirv
