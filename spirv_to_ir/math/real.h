// A float value with operators, so that code that builds a formula reads as that formula.
#pragma once

#include <concepts>
#include <utility>

#include "ir/builder.h"

namespace scoria::spirv {

struct Real {
  ir::Builder& b;
  ir::Value value;

  operator ir::Value() const { return value; }
  unsigned bits() const { return value->bits; }
  Real apply(ir::Op op) const { return {b, b.alu(op, value)}; }
  // The other operand of an operation, at this width.
  Real like(double number) const { return {b, b.float_constant(bits(), number)}; }
  Real like(ir::Value other) const { return {b, other}; }
};

// One operand is a Real, and the other a Real, a value or a number.
template <typename X, typename Y>
concept RealOperands = std::same_as<X, Real> || std::same_as<Y, Real>;

template <typename X, typename Y>
requires RealOperands<X, Y> std::pair<Real, Real> as_reals(X x, Y y) {
  if constexpr (std::same_as<X, Real>) {
    return {x, x.like(y)};
  } else {
    return {y.like(x), y};
  }
}

template <typename X, typename Y>
Real combine(ir::Op op, X x, Y y) {
  const auto [first, second] = as_reals(x, y);
  return first.like(first.b.alu(op, first.value, second.value));
}

// clang-format off
template <typename X, typename Y> requires RealOperands<X, Y>
Real operator+(X x, Y y) { return combine(ir::Op::fadd, x, y); }
template <typename X, typename Y> requires RealOperands<X, Y>
Real operator-(X x, Y y) { return combine(ir::Op::fsub, x, y); }
template <typename X, typename Y> requires RealOperands<X, Y>
Real operator*(X x, Y y) { return combine(ir::Op::fmul, x, y); }
template <typename X, typename Y> requires RealOperands<X, Y>
Real operator/(X x, Y y) { return combine(ir::Op::fdiv, x, y); }
template <typename X, typename Y> requires RealOperands<X, Y>
Real min(X x, Y y) { return combine(ir::Op::fmin, x, y); }
template <typename X, typename Y> requires RealOperands<X, Y>
Real max(X x, Y y) { return combine(ir::Op::fmax, x, y); }
template <typename X, typename Y> requires RealOperands<X, Y>
ir::Value operator<(X x, Y y) { return combine(ir::Op::flt, x, y); }
// clang-format on

template <typename X, typename Y>
requires RealOperands<X, Y> Real select(ir::Value condition, X x, Y y) {
  const auto [first, second] = as_reals(x, y);
  return first.like(first.b.select(condition, first.value, second.value));
}

inline Real operator-(Real x) { return x.apply(ir::Op::fneg); }
inline Real abs(Real x) { return x.apply(ir::Op::fabs); }
inline Real sqrt(Real x) { return x.apply(ir::Op::fsqrt); }

// While it lives, float operations keep their NaNs, infinities, signed zeros and roundings.
class Exact {
 public:
  explicit Exact(ir::Builder& b) : b_(b), was_exact_(std::exchange(b.exact, true)) {}
  ~Exact() { b_.exact = was_exact_; }
  Exact(const Exact&) = delete;
  Exact& operator=(const Exact&) = delete;

 private:
  ir::Builder& b_;
  bool was_exact_;
};

// Converts by u2u, i2i or f2f, unless the value has that width.
inline ir::Value resize(ir::Builder& b, ir::Op conversion, unsigned bits, ir::Value value) {
  return value->bits == bits ? value : b.convert(conversion, bits, value);
}

}  // namespace scoria::spirv
