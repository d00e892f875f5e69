// Functions of a float's sign, exponent and fraction. All are exact, whatever the shader's float rules.
#pragma once

#include "spirv_to_ir/math/real.h"

namespace scoria::spirv {

ir::Value is_nan(Real x);
ir::Value is_infinite(Real x);
ir::Value has_sign_bit(Real x);
// `magnitude` must have a clear sign bit.
Real with_sign_of(Real magnitude, Real x);

struct Parts {
  ir::Value fraction;
  ir::Value rest;
};

// The rest is the whole part.
Parts modf(Real x);
// The rest is the exponent, of 32 bits.
Parts frexp(Real x);
// The exponent is a signed integer of any width.
Real ldexp(Real x, ir::Value exponent);

// The nearest 16-bit float, as 32 bits, with denormals flushed to zero.
Real quantize_to_half(Real x);

}  // namespace scoria::spirv
