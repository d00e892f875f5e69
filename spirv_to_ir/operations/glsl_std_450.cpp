// The extended instruction set GLSL.std.450: the shapes of its operands, and which formula of math/ each one is.
#include <spirv/unified1/GLSL.std.450.h>

#include "spirv_to_ir/math/common.h"
#include "spirv_to_ir/math/float_bits.h"
#include "spirv_to_ir/math/matrix.h"
#include "spirv_to_ir/math/packing.h"
#include "spirv_to_ir/math/transcendental.h"
#include "spirv_to_ir/memory/load_store.h"
#include "spirv_to_ir/operations/rules.h"

namespace scoria::spirv {
namespace {

using ir::Op;
using ir::Value;

// Applies the formula to each component, at the width `bits`.
template <typename... Reals>
void apply(Operation& op, Real (*formula)(Reals...), unsigned bits) {
  const Shape shape = op.result(any(Kind::floating));
  std::array<Scalars, sizeof...(Reals)> operands;
  for (size_t k = 0; k < operands.size(); ++k) operands[k] = op.operand(k, shape);
  op.define_each([&](unsigned i) {
    const auto call = [&](auto... operand) { return formula(Real{op.b, resize(op.b, Op::f2f, bits, operand[i])}...); };
    return resize(op.b, Op::f2f, shape.bits, std::apply(call, operands));
  });
}

template <auto function>
void formula(Operation& op) {
  apply(op, function, op.type.bits);
}

// These exist at 16 and 32 bits, and are computed at 32.
template <auto function>
void transcendental(Operation& op) {
  if (op.type.bits == 64) invalid("the instruction has no 64-bit form");
  apply(op, function, 32);
}

template <Op min, Op max>
void clamp_integers(Operation& op) {
  const Shape shape = op.result(any(Kind::integer));
  const Scalars x = op.operand(0, shape);
  const Scalars low = op.operand(1, shape);
  const Scalars high = op.operand(2, shape);
  op.define_each([&](unsigned i) { return op.b.alu(min, op.b.alu(max, x[i], low[i]), high[i]); });
}

template <Value (*function)(ir::Builder&, Value)>
void integer_formula(Operation& op) {
  const Scalars x = op.operand(0, op.result(any(Kind::integer)).with_kind(Kind::integer));
  op.define_each([&](unsigned i) { return resize(op.b, Op::i2i, op.type.bits, function(op.b, x[i])); });
}

Value integer_sign(ir::Builder& b, Value x) {
  return b.imin(b.imax(x, b.constant(x->bits, -1)), b.constant(x->bits, 1));
}
Value find_lsb(ir::Builder& b, Value x) { return b.find_lsb(x); }
Value find_unsigned_msb(ir::Builder& b, Value x) { return b.ufind_msb(x); }
Value find_signed_msb(ir::Builder& b, Value x) { return b.ufind_msb(b.ixor(x, b.ishr(x, b.u32(x->bits - 1)))); }

void scale_by_exponent(Operation& op) {
  const Shape shape = op.result(any(Kind::floating));
  const Scalars x = op.operand(0, shape);
  const Scalars exponent = op.operand(1, shape.with_kind(Kind::integer));
  op.define_each([&](unsigned i) { return ldexp({op.b, x[i]}, exponent[i]); });
}

// Splits each component of the operand, and returns all the first parts and then all the second.
Scalars split_each(Operation& op, Parts (*split)(Real), const Type& first, const Type& second, Kind second_kind) {
  const Shape shape = check_shape(first, any(Kind::floating), "the first result");
  const Shape wanted = second_kind == Kind::floating ? shape : shape.with_kind(second_kind);
  check_shape(second, wanted, "the second result");
  const Scalars x = op.operand(0, shape);
  const std::span results = op.context.allocate<Value>(2 * x.size());
  for (size_t i = 0; i < x.size(); ++i) {
    const Parts parts = split({op.b, x[i]});
    results[i] = parts.fraction;
    results[x.size() + i] = resize(op.b, Op::i2i, second.bits, parts.rest);
  }
  return results;
}

template <Parts (*split)(Real), Kind second_kind>
void split_to_pointer(Operation& op) {
  const Pointer pointer = pointer_of(op.context, op.words[1]);
  const Scalars results = split_each(op, split, op.type, *pointer.pointee, second_kind);
  store(op.context, pointer, results.subspan(op.type.scalars));
  op.define(results.first(op.type.scalars));
}

template <Parts (*split)(Real), Kind second_kind>
void split_to_structure(Operation& op) {
  if (op.type.kind != Kind::structure || op.type.length != 2) invalid("the result is not a structure of two members");
  op.define(split_each(op, split, op.type.part(0), op.type.part(1), second_kind));
}

template <unsigned count, Encoding encoding>
void pack(Operation& op) {
  op.result({Kind::integer, 32, 1});
  op.define(pack_floats(op.b, op.operand(0, {Kind::floating, 32, count}), encoding));
}

template <unsigned count, Encoding encoding>
void unpack(Operation& op) {
  op.result({Kind::floating, 32, count});
  Value word = op.operand(0, {Kind::integer, 32, 1})[0];
  op.define_each([&](unsigned i) { return unpack_float(op.b, word, 32 / count, i, encoding); });
}

void pack_double(Operation& op) { op.define(join_bits(op.b, op.operand(0, {Kind::integer, 32, 2}))); }

void unpack_double(Operation& op) {
  op.result({Kind::integer, 32, 2});
  Value number = op.operand(0, {Kind::floating, 64, 1})[0];
  op.define_each([&](unsigned i) { return split_bits(op.b, number, 32, i); });
}

void vector_length(Operation& op) { op.define(length(op.b, op.operand(0, any(Kind::floating)))); }

void distance(Operation& op) {
  const Shape shape = op.operand_shape(0, any(Kind::floating));
  const Scalars x = op.operand(0);
  const Scalars y = op.operand(1, shape);
  std::array<Value, ir::max_components> difference = {};
  for (size_t i = 0; i < x.size(); ++i) difference[i] = op.b.fsub(x[i], y[i]);
  op.define(length(op.b, std::span(difference).first(x.size())));
}

void cross(Operation& op) {
  const Shape shape = op.result({Kind::floating, 0, 3});
  const Scalars x = op.operand(0, shape);
  const Scalars y = op.operand(1, shape);
  op.define_each([&](unsigned i) {
    const auto term = [&](unsigned j, unsigned k) { return Real{op.b, x[(i + j) % 3]} * y[(i + k) % 3]; };
    return term(1, 2) - term(2, 1);
  });
}

void normalize(Operation& op) {
  const Scalars x = op.operand(0, op.result(any(Kind::floating)));
  if (x.size() == 1) return op.define(sign({op.b, x[0]}));
  const Real scale = dot(op.b, x, x).apply(Op::frsq);
  op.define_each([&](unsigned i) { return scale * x[i]; });
}

void face_forward(Operation& op) {
  const Shape shape = op.result(any(Kind::floating));
  const Scalars normal = op.operand(0, shape);
  const Scalars incident = op.operand(1, shape);
  Value faces = dot(op.b, op.operand(2, shape), incident) < 0.0;
  op.define_each([&](unsigned i) { return op.b.select(faces, normal[i], op.b.fneg(normal[i])); });
}

void reflect(Operation& op) {
  const Shape shape = op.result(any(Kind::floating));
  const Scalars incident = op.operand(0, shape);
  const Scalars normal = op.operand(1, shape);
  const Real scale = dot(op.b, normal, incident) * 2.0;
  op.define_each([&](unsigned i) { return incident[i] - scale * normal[i]; });
}

void refract(Operation& op) {
  const Shape shape = op.result(any(Kind::floating));
  const Scalars incident = op.operand(0, shape);
  const Scalars normal = op.operand(1, shape);
  const Real eta = {op.b, resize(op.b, Op::f2f, shape.bits, op.scalar_operand(2, Kind::floating))};
  const Real cosine = dot(op.b, normal, incident);
  const Real k = 1.0 - eta * eta * (1.0 - cosine * cosine);
  const Real scale = eta * cosine + sqrt(k);
  op.define_each([&](unsigned i) { return select(k < 0.0, 0.0, eta * incident[i] - scale * normal[i]); });
}

Matrix square_operand(const Operation& op) {
  const Matrix matrix = matrix_operand(op, 0);
  if (matrix.rows != matrix.columns) invalid("the matrix is not square");
  return matrix;
}

void matrix_determinant(Operation& op) { op.define(determinant(op.b, square_operand(op))); }

void matrix_inverse(Operation& op) {
  check_same_type(op.context, op.operand_type(0), op.type);
  const Matrix matrix = square_operand(op);
  const Real scale = 1.0 / determinant(op.b, matrix);
  op.define_each([&](unsigned i) { return cofactor(op.b, matrix, i / matrix.rows, i % matrix.rows) * scale; });
}

struct ExtendedRule {
  GLSLstd450 number;
  Translate translate;
};

constexpr ExtendedRule rules[] = {
    {GLSLstd450Round, on_floats<Op::fround_even>},
    {GLSLstd450RoundEven, on_floats<Op::fround_even>},
    {GLSLstd450Trunc, on_floats<Op::ftrunc>},
    {GLSLstd450FAbs, on_floats<Op::fabs>},
    {GLSLstd450Floor, on_floats<Op::ffloor>},
    {GLSLstd450Ceil, on_floats<Op::fceil>},
    {GLSLstd450Sqrt, on_floats<Op::fsqrt>},
    {GLSLstd450InverseSqrt, on_floats<Op::frsq>},
    {GLSLstd450FMin, on_floats<Op::fmin>},
    {GLSLstd450FMax, on_floats<Op::fmax>},
    {GLSLstd450Fma, on_floats<Op::ffma>},
    {GLSLstd450Radians, formula<radians>},
    {GLSLstd450Degrees, formula<degrees>},
    {GLSLstd450FSign, formula<sign>},
    {GLSLstd450Fract, formula<fract>},
    {GLSLstd450FClamp, formula<clamp>},
    {GLSLstd450FMix, formula<mix>},
    {GLSLstd450Step, formula<step>},
    {GLSLstd450SmoothStep, formula<smooth_step>},
    {GLSLstd450NMin, formula<min_number>},
    {GLSLstd450NMax, formula<max_number>},
    {GLSLstd450NClamp, formula<clamp_number>},
    {GLSLstd450Ldexp, scale_by_exponent},
    {GLSLstd450Modf, split_to_pointer<modf, Kind::floating>},
    {GLSLstd450ModfStruct, split_to_structure<modf, Kind::floating>},
    {GLSLstd450Frexp, split_to_pointer<frexp, Kind::integer>},
    {GLSLstd450FrexpStruct, split_to_structure<frexp, Kind::integer>},

    {GLSLstd450Sin, transcendental<sin>},
    {GLSLstd450Cos, transcendental<cos>},
    {GLSLstd450Tan, transcendental<tan>},
    {GLSLstd450Asin, transcendental<asin>},
    {GLSLstd450Acos, transcendental<acos>},
    {GLSLstd450Atan, transcendental<atan>},
    {GLSLstd450Atan2, transcendental<atan2>},
    {GLSLstd450Sinh, transcendental<sinh>},
    {GLSLstd450Cosh, transcendental<cosh>},
    {GLSLstd450Tanh, transcendental<tanh>},
    {GLSLstd450Asinh, transcendental<asinh>},
    {GLSLstd450Acosh, transcendental<acosh>},
    {GLSLstd450Atanh, transcendental<atanh>},
    {GLSLstd450Pow, transcendental<pow>},
    {GLSLstd450Exp, transcendental<exp>},
    {GLSLstd450Log, transcendental<log>},
    {GLSLstd450Exp2, transcendental<exp2>},
    {GLSLstd450Log2, transcendental<log2>},

    {GLSLstd450SAbs, on_integers<Op::iabs>},
    {GLSLstd450UMin, on_integers<Op::umin>},
    {GLSLstd450SMin, on_integers<Op::imin>},
    {GLSLstd450UMax, on_integers<Op::umax>},
    {GLSLstd450SMax, on_integers<Op::imax>},
    {GLSLstd450UClamp, clamp_integers<Op::umin, Op::umax>},
    {GLSLstd450SClamp, clamp_integers<Op::imin, Op::imax>},
    {GLSLstd450SSign, integer_formula<integer_sign>},
    {GLSLstd450FindILsb, integer_formula<find_lsb>},
    {GLSLstd450FindUMsb, integer_formula<find_unsigned_msb>},
    {GLSLstd450FindSMsb, integer_formula<find_signed_msb>},

    {GLSLstd450PackSnorm4x8, pack<4, Encoding::snorm>},
    {GLSLstd450PackUnorm4x8, pack<4, Encoding::unorm>},
    {GLSLstd450PackSnorm2x16, pack<2, Encoding::snorm>},
    {GLSLstd450PackUnorm2x16, pack<2, Encoding::unorm>},
    {GLSLstd450PackHalf2x16, pack<2, Encoding::half>},
    {GLSLstd450PackDouble2x32, pack_double},
    {GLSLstd450UnpackSnorm4x8, unpack<4, Encoding::snorm>},
    {GLSLstd450UnpackUnorm4x8, unpack<4, Encoding::unorm>},
    {GLSLstd450UnpackSnorm2x16, unpack<2, Encoding::snorm>},
    {GLSLstd450UnpackUnorm2x16, unpack<2, Encoding::unorm>},
    {GLSLstd450UnpackHalf2x16, unpack<2, Encoding::half>},
    {GLSLstd450UnpackDouble2x32, unpack_double},

    {GLSLstd450Length, vector_length},
    {GLSLstd450Distance, distance},
    {GLSLstd450Cross, cross},
    {GLSLstd450Normalize, normalize},
    {GLSLstd450FaceForward, face_forward},
    {GLSLstd450Reflect, reflect},
    {GLSLstd450Refract, refract},
    {GLSLstd450Determinant, matrix_determinant},
    {GLSLstd450MatrixInverse, matrix_inverse},

    {GLSLstd450InterpolateAtCentroid, interpolate_at_centroid},
    {GLSLstd450InterpolateAtSample, interpolate_at_sample},
    {GLSLstd450InterpolateAtOffset, interpolate_at_offset},
};

}  // namespace

void translate_extended(Operation& op) {
  const InstructionSet& set = op.context.ids.get<InstructionSet>(op.words[0]);
  if (set.family != InstructionSet::Family::glsl) unsupported("the instruction set \"{}\" is not supported", set.name);
  const uint32_t number = op.words[1];
  const ExtendedRule* rule = std::ranges::find(rules, number, &ExtendedRule::number);
  if (rule == std::end(rules)) unsupported("instruction {} of GLSL.std.450 is not supported here", number);
  op.words = op.words.skip(2);
  rule->translate(op);
}

}  // namespace scoria::spirv
