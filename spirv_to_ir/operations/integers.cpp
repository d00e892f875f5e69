// Integer operations that expand to several instructions: bit fields, carries, wide products and dot products.
#include "spirv_to_ir/math/packing.h"
#include "spirv_to_ir/operations/rules.h"

namespace scoria::spirv {
namespace {

using ir::Op;
using ir::Value;

void insert_field(Operation& op) {
  ir::Builder& b = op.b;
  const Shape shape = op.result(any(Kind::integer));
  const Scalars base = op.operand(0, shape);
  const Scalars field = op.operand(1, shape);
  Value offset = op.u32_operand(2);
  Value mask = b.ishl(low_bits(b, shape.bits, op.u32_operand(3)), offset);
  op.define_each([&](unsigned i) {
    Value kept = b.iand(base[i], b.inot(mask));
    return b.ior(kept, b.iand(b.ishl(field[i], offset), mask));
  });
}

void extract_unsigned_field(Operation& op) {
  const Scalars base = op.operand(0, op.result(any(Kind::integer)));
  Value offset = op.u32_operand(1);
  Value mask = low_bits(op.b, op.type.bits, op.u32_operand(2));
  op.define_each([&](unsigned i) { return op.b.iand(op.b.ushr(base[i], offset), mask); });
}

void extract_signed_field(Operation& op) {
  ir::Builder& b = op.b;
  const Scalars base = op.operand(0, op.result(any(Kind::integer)));
  Value count = op.u32_operand(2);
  Value unused = b.isub(b.u32(op.type.bits), count);
  Value above = b.isub(unused, op.u32_operand(1));
  Value is_empty = b.ieq(count, b.u32(0));
  Value zero = b.constant(op.type.bits, 0);
  op.define_each([&](unsigned i) { return b.select(is_empty, zero, b.ishr(b.ishl(base[i], above), unused)); });
}

void count_bits(Operation& op) {
  const Scalars x = op.operand(0, op.result(any(Kind::integer)).with_kind(Kind::integer));
  op.define_each([&](unsigned i) { return resize(op.b, Op::u2u, op.type.bits, op.b.bit_count(x[i])); });
}

Value as_integer(ir::Builder& b, Value condition, unsigned bits) {
  return b.select(condition, b.constant(bits, 1), b.constant(bits, 0));
}

Value carry(ir::Builder& b, Value x, Value y) { return as_integer(b, b.ult(b.iadd(x, y), x), x->bits); }
Value borrow(ir::Builder& b, Value x, Value y) { return as_integer(b, b.ult(x, y), x->bits); }
Value unsigned_high(ir::Builder& b, Value x, Value y) { return b.umul_high(x, y); }
Value signed_high(ir::Builder& b, Value x, Value y) { return b.imul_high(x, y); }

// The result is a structure of the low parts and the high parts.
template <Op low, Value (*high)(ir::Builder&, Value, Value)>
void extended(Operation& op) {
  if (op.type.kind != Kind::structure || op.type.length != 2) invalid("the result is not a structure of two members");
  const Shape shape = check_shape(op.type.part(0), any(Kind::integer), "the first member");
  check_shape(op.type.part(1), shape, "the second member");
  const Scalars x = op.operand(0, shape);
  const Scalars y = op.operand(1, shape);
  op.define_each([&](unsigned i) {
    return i < shape.count ? op.b.alu(low, x[i], y[i]) : high(op.b, x[i - shape.count], y[i - shape.count]);
  });
}

Value add_saturated(ir::Builder& b, Value x, Value y, bool is_signed) {
  const unsigned bits = x->bits;
  if (!is_signed) return b.iadd(b.umin(x, b.inot(y)), y);
  Value sum = b.iadd(x, y);
  Value x_flipped = b.ixor(sum, x);
  Value overflows = b.ilt(b.iand(x_flipped, b.ixor(sum, y)), b.constant(bits, 0));
  return b.select(overflows, b.ixor(b.ishr(x, b.u32(bits - 1)), b.constant(bits, bit_mask(bits - 1))), sum);
}

// Each operand is a vector, or four bytes in a 32-bit scalar. `extend_x` and `extend_y` give their signedness.
template <Op extend_x, Op extend_y, bool accumulates>
void dot_product(Operation& op) {
  ir::Builder& b = op.b;
  const Shape result = op.result(scalar(Kind::integer));
  Shape shape = op.operand_shape(0, any(Kind::integer));
  const bool packed = shape.count == 1;
  if (packed) shape.bits = 32;
  const Scalars x = op.operand(0, shape);
  const Scalars y = op.operand(1, shape);
  const auto component = [&](Scalars vector, unsigned i, Op extend) {
    return resize(b, extend, result.bits, packed ? extract_field(b, vector[0], 8, i, extend == Op::i2i) : vector[i]);
  };

  Value sum = nullptr;
  for (unsigned i = 0; i < (packed ? 4 : shape.count); ++i) {
    Value factor = component(x, i, extend_x);
    Value product = b.imul(factor, component(y, i, extend_y));
    sum = sum ? b.iadd(sum, product) : product;
  }
  op.define(accumulates ? add_saturated(b, sum, op.operand(2, result)[0], extend_x == Op::i2i) : sum);
}

using enum spv::Op;
constexpr Rule rules[] = {
    {OpBitFieldInsert, insert_field},
    {OpBitFieldUExtract, extract_unsigned_field},
    {OpBitFieldSExtract, extract_signed_field},
    {OpBitCount, count_bits},
    {OpIAddCarry, extended<Op::iadd, carry>},
    {OpISubBorrow, extended<Op::isub, borrow>},
    {OpUMulExtended, extended<Op::imul, unsigned_high>},
    {OpSMulExtended, extended<Op::imul, signed_high>},
    {OpSDot, dot_product<Op::i2i, Op::i2i, false>},
    {OpUDot, dot_product<Op::u2u, Op::u2u, false>},
    {OpSUDot, dot_product<Op::i2i, Op::u2u, false>},
    {OpSDotAccSat, dot_product<Op::i2i, Op::i2i, true>},
    {OpUDotAccSat, dot_product<Op::u2u, Op::u2u, true>},
    {OpSUDotAccSat, dot_product<Op::i2i, Op::u2u, true>},
};

}  // namespace

std::span<const Rule> integer_rules() { return rules; }

}  // namespace scoria::spirv
