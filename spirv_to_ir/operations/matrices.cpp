// Products of float vectors and matrices. A vector is a matrix of one column, or of one row when it is transposed.
#include "spirv_to_ir/math/matrix.h"
#include "spirv_to_ir/operations/rules.h"

namespace scoria::spirv {
namespace {

Matrix vector_operand(const Operation& op, size_t index) {
  const Scalars scalars = op.operand(index, {Kind::floating, op.type.bits});
  return {scalars, static_cast<unsigned>(scalars.size()), 1};
}

Matrix row_operand(const Operation& op, size_t index) {
  const Matrix column = vector_operand(op, index);
  return {column.scalars, 1, column.rows};
}

void check_result_is_float(const Operation& op) {
  if (op.type.scalar_kind != Kind::floating) invalid("the result is not made of floats");
}

template <Matrix (*left)(const Operation&, size_t), Matrix (*right)(const Operation&, size_t)>
void product(Operation& op) {
  check_result_is_float(op);
  const Matrix x = left(op, 0);
  const Matrix y = right(op, 1);
  if (x.columns != y.rows || x.rows * y.columns != op.type.scalars) invalid("the dimensions do not match");
  op.define_each([&](unsigned i) { return product_element(op.b, x, y, i % x.rows, i / x.rows); });
}

void scale(Operation& op) {
  check_result_is_float(op);
  const Scalars x = op.operand(0, op.type);
  ir::Value factor = op.operand(1, {Kind::floating, op.type.bits, 1})[0];
  op.define_each([&](unsigned i) { return op.b.fmul(x[i], factor); });
}

void transpose(Operation& op) {
  check_result_is_float(op);
  const Matrix x = matrix_operand(op, 0);
  if (op.type.length != x.rows || op.type.scalars != x.scalars.size()) invalid("the dimensions do not match");
  op.define_each([&](unsigned i) { return x.at(i / x.columns, i % x.columns); });
}

using enum spv::Op;
constexpr Rule rules[] = {
    {OpVectorTimesScalar, scale},
    {OpMatrixTimesScalar, scale},
    {OpDot, product<row_operand, vector_operand>},
    {OpOuterProduct, product<vector_operand, row_operand>},
    {OpVectorTimesMatrix, product<row_operand, matrix_operand>},
    {OpMatrixTimesVector, product<matrix_operand, vector_operand>},
    {OpMatrixTimesMatrix, product<matrix_operand, matrix_operand>},
    {OpTranspose, transpose},
};

}  // namespace

std::span<const Rule> matrix_rules() { return rules; }

}  // namespace scoria::spirv
