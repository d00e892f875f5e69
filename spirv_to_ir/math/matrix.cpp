#include "spirv_to_ir/math/matrix.h"

#include <bit>

namespace scoria::spirv {
namespace {

// The determinant of the rows and columns in two masks, by expansion along the first of those columns. The builder
// merges the smaller minors that recur.
Real minor_of(ir::Builder& b, const Matrix& matrix, unsigned rows, unsigned columns) {
  const unsigned column = std::countr_zero(columns);
  if (std::has_single_bit(rows)) return {b, matrix.at(std::countr_zero(rows), column)};
  ir::Value sum = nullptr;
  bool subtract = false;
  for (unsigned left = rows; left != 0; left &= left - 1, subtract = !subtract) {
    const unsigned row = std::countr_zero(left);
    const Real term = minor_of(b, matrix, rows & ~(1U << row), columns & ~(1U << column)) * matrix.at(row, column);
    sum = !sum ? term : subtract ? sum - term : sum + term;
  }
  return {b, sum};
}

}  // namespace

Real product_element(ir::Builder& b, const Matrix& x, const Matrix& y, unsigned row, unsigned column) {
  ir::Value sum = b.fmul(x.at(row, 0), y.at(0, column));
  for (unsigned k = 1; k < x.columns; ++k) sum = b.fadd(sum, b.fmul(x.at(row, k), y.at(k, column)));
  return {b, sum};
}

Real dot(ir::Builder& b, std::span<const ir::Value> x, std::span<const ir::Value> y) {
  const unsigned size = x.size();
  return product_element(b, {x, 1, size}, {y, size, 1}, 0, 0);
}

Real length(ir::Builder& b, std::span<const ir::Value> x) {
  return x.size() == 1 ? abs(Real{b, x[0]}) : sqrt(dot(b, x, x));
}

Real determinant(ir::Builder& b, const Matrix& matrix) {
  const unsigned all = bit_mask(matrix.rows);
  return minor_of(b, matrix, all, all);
}

Real cofactor(ir::Builder& b, const Matrix& matrix, unsigned row, unsigned column) {
  const unsigned all = bit_mask(matrix.rows);
  const Real rest = minor_of(b, matrix, all & ~(1U << row), all & ~(1U << column));
  return (row + column) % 2 ? -rest : rest;
}

}  // namespace scoria::spirv
