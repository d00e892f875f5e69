#include "backend_intel/compiler/machine/program.h"

namespace scoria::intel {
namespace {

constexpr uint32_t float_sign = 0x80000000;

}  // namespace

Arg Arg::field(Type narrow, unsigned index) const {
  const unsigned bytes = size_of(narrow);
  if (bytes == 4) return as(narrow);
  if (!is_immediate()) return as(narrow).at(index * bytes).strided(region.vertical * 4 / bytes);
  const uint32_t bits = number >> 8 * bytes * index & bit_mask(8 * bytes);
  if (bytes == 2) return immediate(bits, narrow);
  return immediate(is_signed_integer(narrow) ? sign_extend(bits, 8) & 0xffff : bits, Type::w);  // None has one byte.
}

Arg Arg::operator-() const {
  if (!is_immediate()) return with(&Arg::negate, !negate);
  return with(&Arg::number, is_float(type) ? number ^ float_sign : -number);
}

Arg Arg::magnitude() const {
  if (!is_immediate()) return with(&Arg::negate, false).with(&Arg::absolute, true);
  return (number & float_sign) != 0 ? -*this : *this;
}

}  // namespace scoria::intel
