// Arithmetic, logic and comparisons that work on each component by itself.
#include "spirv_to_ir/math/float_bits.h"
#include "spirv_to_ir/operations/rules.h"

namespace scoria::spirv {
namespace {

using ir::Op;

template <Op alu>
void on_booleans(Operation& op) {
  componentwise(op, Kind::boolean, alu);
}

template <Op alu>
void shift(Operation& op) {
  const Shape shape = op.result(any(Kind::integer));
  const Scalars base = op.operand(0, shape);
  const Scalars count = op.operand(1, shape.with_kind(Kind::integer));
  op.define_each([&](unsigned i) { return op.b.alu(alu, base[i], resize(op.b, Op::u2u, 32, count[i])); });
}

// x - y * round(x / y)
template <Op round>
void float_remainder(Operation& op) {
  const Shape shape = op.result(any(Kind::floating));
  const Scalars x = op.operand(0, shape);
  const Scalars y = op.operand(1, shape);
  ir::Builder& b = op.b;
  op.define_each([&](unsigned i) { return b.fsub(x[i], b.fmul(y[i], b.alu(round, b.fdiv(x[i], y[i])))); });
}

template <typename Compare>
void compare_each(Operation& op, Kind kind, const Compare& compare) {
  const Shape shape = op.operand_shape(0, op.result(any(Kind::boolean)).with_kind(kind));
  const Scalars x = op.operand(0);
  const Scalars y = op.operand(1, shape);
  op.define_each([&](unsigned i) { return compare(x[i], y[i]); });
}

constexpr bool swapped = true;

template <Op alu, bool swap = false>
void compare(Operation& op) {
  compare_each(op, ir::is_float_arithmetic(alu) ? Kind::floating : Kind::integer,
               [&](ir::Value x, ir::Value y) { return swap ? op.b.alu(alu, y, x) : op.b.alu(alu, x, y); });
}

// An unordered comparison is the negation of the opposite ordered one.
template <Op opposite, bool swap = false>
void compare_unordered(Operation& op) {
  const Exact exact(op.b);
  compare_each(op, Kind::floating, [&](ir::Value x, ir::Value y) {
    return op.b.inot(swap ? op.b.alu(opposite, y, x) : op.b.alu(opposite, x, y));
  });
}

template <bool negate>
void less_or_greater(Operation& op) {
  const Exact exact(op.b);
  compare_each(op, Kind::floating, [&](ir::Value x, ir::Value y) {
    ir::Value differs = op.b.ior(op.b.flt(x, y), op.b.flt(y, x));
    return negate ? op.b.inot(differs) : differs;
  });
}

template <ir::Value (*test)(Real)>
void classify(Operation& op) {
  const Scalars x = op.operand(0, op.result(any(Kind::boolean)).with_kind(Kind::floating));
  op.define_each([&](unsigned i) { return test({op.b, x[i]}); });
}

template <Op combine>
void reduce_booleans(Operation& op) {
  const Scalars x = op.operand(0, any(Kind::boolean));
  ir::Value result = x[0];
  for (ir::Value next : x.subspan(1)) result = op.b.alu(combine, result, next);
  op.define(result);
}

// One condition chooses between two values of any type, and a vector of them between components.
void select(Operation& op) {
  const Scalars condition = op.operand(0, any(Kind::boolean));
  const bool by_component = condition.size() > 1;
  if (by_component) op.result({op.type.scalar_kind, 0, static_cast<unsigned>(condition.size())});
  const Scalars x = op.operand(1, op.type);
  const Scalars y = op.operand(2, op.type);
  op.define_each([&](unsigned i) { return op.b.select(condition[by_component ? i : 0], x[i], y[i]); });
}

using enum spv::Op;
constexpr Rule rules[] = {
    {OpSNegate, on_integers<Op::ineg>},
    {OpIAdd, on_integers<Op::iadd>},
    {OpISub, on_integers<Op::isub>},
    {OpIMul, on_integers<Op::imul>},
    {OpUDiv, on_integers<Op::udiv>},
    {OpSDiv, on_integers<Op::idiv>},
    {OpUMod, on_integers<Op::umod>},
    {OpSRem, on_integers<Op::irem>},
    {OpSMod, on_integers<Op::imod>},
    {OpBitwiseAnd, on_integers<Op::iand>},
    {OpBitwiseOr, on_integers<Op::ior>},
    {OpBitwiseXor, on_integers<Op::ixor>},
    {OpNot, on_integers<Op::inot>},
    {OpBitReverse, on_integers<Op::bit_reverse>},
    {OpShiftLeftLogical, shift<Op::ishl>},
    {OpShiftRightLogical, shift<Op::ushr>},
    {OpShiftRightArithmetic, shift<Op::ishr>},

    {OpFNegate, on_floats<Op::fneg>},
    {OpFAdd, on_floats<Op::fadd>},
    {OpFSub, on_floats<Op::fsub>},
    {OpFMul, on_floats<Op::fmul>},
    {OpFDiv, on_floats<Op::fdiv>},
    {OpFRem, float_remainder<Op::ftrunc>},
    {OpFMod, float_remainder<Op::ffloor>},

    {OpLogicalEqual, on_booleans<Op::ieq>},
    {OpLogicalNotEqual, on_booleans<Op::ixor>},
    {OpLogicalAnd, on_booleans<Op::iand>},
    {OpLogicalOr, on_booleans<Op::ior>},
    {OpLogicalNot, on_booleans<Op::inot>},
    {OpAny, reduce_booleans<Op::ior>},
    {OpAll, reduce_booleans<Op::iand>},
    {OpSelect, select},

    {OpIEqual, compare<Op::ieq>},
    {OpINotEqual, compare<Op::ine>},
    {OpULessThan, compare<Op::ult>},
    {OpSLessThan, compare<Op::ilt>},
    {OpUGreaterThan, compare<Op::ult, swapped>},
    {OpSGreaterThan, compare<Op::ilt, swapped>},
    {OpUGreaterThanEqual, compare<Op::uge>},
    {OpSGreaterThanEqual, compare<Op::ige>},
    {OpULessThanEqual, compare<Op::uge, swapped>},
    {OpSLessThanEqual, compare<Op::ige, swapped>},

    {OpFOrdEqual, compare<Op::feq>},
    {OpFOrdNotEqual, less_or_greater<false>},
    {OpFOrdLessThan, compare<Op::flt>},
    {OpFOrdGreaterThan, compare<Op::flt, swapped>},
    {OpFOrdGreaterThanEqual, compare<Op::fge>},
    {OpFOrdLessThanEqual, compare<Op::fge, swapped>},
    {OpFUnordEqual, less_or_greater<true>},
    {OpFUnordNotEqual, compare<Op::fne>},
    {OpFUnordLessThan, compare_unordered<Op::fge>},
    {OpFUnordGreaterThan, compare_unordered<Op::fge, swapped>},
    {OpFUnordGreaterThanEqual, compare_unordered<Op::flt>},
    {OpFUnordLessThanEqual, compare_unordered<Op::flt, swapped>},
    {OpIsNan, classify<is_nan>},
    {OpIsInf, classify<is_infinite>},
};

}  // namespace

std::span<const Rule> arithmetic_rules() { return rules; }

}  // namespace scoria::spirv
