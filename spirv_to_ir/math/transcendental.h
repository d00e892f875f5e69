// Angles, exponentials and logarithms of 32-bit floats, built on the IR's sine, cosine, exp2 and log2.
#pragma once

#include <numbers>

#include "spirv_to_ir/math/real.h"

namespace scoria::spirv {

inline Real radians(Real x) { return x * (std::numbers::pi / 180); }
inline Real degrees(Real x) { return x * (180 / std::numbers::pi); }
inline Real sin(Real x) { return x.apply(ir::Op::fsin); }
inline Real cos(Real x) { return x.apply(ir::Op::fcos); }
inline Real tan(Real x) { return sin(x) / cos(x); }
inline Real exp2(Real x) { return x.apply(ir::Op::fexp2); }
inline Real log2(Real x) { return x.apply(ir::Op::flog2); }
inline Real exp(Real x) { return exp2(x * std::numbers::log2e); }
inline Real log(Real x) { return log2(x) * std::numbers::ln2; }

Real pow(Real x, Real y);
Real asin(Real x);
Real acos(Real x);
Real atan(Real x);
Real atan2(Real y, Real x);
Real sinh(Real x);
Real cosh(Real x);
Real tanh(Real x);
Real asinh(Real x);
Real acosh(Real x);
Real atanh(Real x);

}  // namespace scoria::spirv
