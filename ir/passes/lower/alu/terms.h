// Typed values with operators, so that an expansion reads as its formula. A plain number beside a term becomes a
// constant of the term's width.
#pragma once

#include <cstdint>

#include "ir/passes/lower/alu/expander.h"

namespace scoria::ir::alu {

struct Term {
  Expander* e = nullptr;
  Value value = nullptr;

  unsigned bits() const { return value->bits; }

  template <typename Result>
  Result apply(Op op, unsigned result_bits, Value second = nullptr, Value third = nullptr) const {
    return {{e, e->build({op, result_bits, value, second, third})}};
  }
  // The same bits.
  template <typename Result>
  Result as() const {
    return {{e, value}};
  }
};

struct Bool : Term {};
struct Int : Term {};
struct Float : Term {};

// A term, or a number.
template <typename T, typename Number>
class Operand {
 public:
  Operand(T term) : value_(term.value) {}
  Operand(Number number) : number_(number) {}

  Value beside(const Term& term, unsigned bits) const {
    if (value_) return value_;
    if constexpr (std::is_same_v<T, Float>) {
      return term.e->builder().float_constant(bits, number_);
    } else {
      return term.e->builder().constant(bits, number_);
    }
  }
  Value beside(const Term& term) const { return beside(term, term.bits()); }

 private:
  Value value_ = nullptr;
  Number number_ = 0;
};

using IntOperand = Operand<Int, uint64_t>;
using FloatOperand = Operand<Float, double>;

inline Int literal_like(Int x, uint64_t number) { return {{x.e, IntOperand(number).beside(x)}}; }
inline Float literal_like(Float x, double number) { return {{x.e, FloatOperand(number).beside(x)}}; }

inline Int unary(Op op, Int x) { return x.apply<Int>(op, x.bits()); }
inline Int binary(Op op, Int x, IntOperand y) { return x.apply<Int>(op, x.bits(), y.beside(x)); }
inline Int shift(Op op, Int x, IntOperand count) { return x.apply<Int>(op, x.bits(), count.beside(x, 32)); }
inline Bool compare(Op op, Int x, IntOperand y) { return x.apply<Bool>(op, 1, y.beside(x)); }

// Unsigned, where it matters.
inline Int operator+(Int x, IntOperand y) { return binary(Op::iadd, x, y); }
inline Int operator-(Int x, IntOperand y) { return binary(Op::isub, x, y); }
inline Int operator*(Int x, IntOperand y) { return binary(Op::imul, x, y); }
inline Int operator&(Int x, IntOperand y) { return binary(Op::iand, x, y); }
inline Int operator|(Int x, IntOperand y) { return binary(Op::ior, x, y); }
inline Int operator^(Int x, IntOperand y) { return binary(Op::ixor, x, y); }
inline Int operator~(Int x) { return unary(Op::inot, x); }
inline Int operator<<(Int x, IntOperand count) { return shift(Op::ishl, x, count); }
inline Int operator>>(Int x, IntOperand count) { return shift(Op::ushr, x, count); }
inline Bool operator<(Int x, IntOperand y) { return compare(Op::ult, x, y); }
inline Bool is_zero(Int x) { return compare(Op::ieq, x, uint64_t{0}); }
inline Bool is_negative(Int x) { return compare(Op::ilt, x, uint64_t{0}); }
inline Int low_half(Int x) { return x.apply<Int>(Op::unpack_low, 32); }
inline Int high_half(Int x) { return x.apply<Int>(Op::unpack_high, 32); }
inline Int pack(Int low, Int high) { return low.apply<Int>(Op::pack_64, 64, high.value); }

inline Bool operator&(Bool x, Bool y) { return x.apply<Bool>(Op::iand, 1, y.value); }
inline Bool operator|(Bool x, Bool y) { return x.apply<Bool>(Op::ior, 1, y.value); }
inline Bool operator!(Bool x) { return x.apply<Bool>(Op::inot, 1); }

inline Float unary(Op op, Float x) { return x.apply<Float>(op, x.bits()); }
inline Float binary(Op op, Float x, FloatOperand y) { return x.apply<Float>(op, x.bits(), y.beside(x)); }

inline Float operator+(Float x, FloatOperand y) { return binary(Op::fadd, x, y); }
inline Float operator-(Float x, FloatOperand y) { return binary(Op::fsub, x, y); }
inline Float operator*(Float x, FloatOperand y) { return binary(Op::fmul, x, y); }
inline Float operator/(Float x, FloatOperand y) { return binary(Op::fdiv, x, y); }
inline Bool operator<(Float x, FloatOperand y) { return x.apply<Bool>(Op::flt, 1, y.beside(x)); }
inline Float fma(Float x, FloatOperand y, FloatOperand z) {
  return x.apply<Float>(Op::ffma, x.bits(), y.beside(x), z.beside(x));
}

// The hardware's own instruction, which a GPU back end gives to what is not exact.
inline Float approximate(Op op, Float a, Value second = nullptr) {
  Builder& b = a.e->builder();
  b.exact = false;
  const auto result = a.apply<Float>(op, a.bits(), second);
  b.exact = true;
  return result;
}

template <typename T>
T select(Bool condition, T if_true, T if_false) {
  return condition.apply<T>(Op::select, if_true.bits(), if_true.value, if_false.value);
}

// A conversion that may have nothing to do: u2u, i2i or f2f.
template <typename T>
T resize(Op op, unsigned bits, T x) {
  return x.bits() == bits ? x : x.template apply<T>(op, bits);
}

// All ones if x is negative, and otherwise 0.
inline Int sign_mask(Int x) { return shift(Op::ishr, x, x.bits() - 1); }

// Clears the low `count` bits, and sets the next one if any was set. Rounding the result to still fewer bits gives
// what rounding x would have.
inline Int round_to_odd(Int x, unsigned count) {
  const uint64_t dropped = bit_mask(count);
  return (x | ((x & dropped) + dropped)) & ~dropped;
}

}  // namespace scoria::ir::alu
