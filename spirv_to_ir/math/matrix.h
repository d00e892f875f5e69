// Linear algebra on flat lists of floats, as plain products and sums that a later pass may contract.
#pragma once

#include <span>

#include "spirv_to_ir/math/real.h"

namespace scoria::spirv {

struct Matrix {
  std::span<const ir::Value> scalars;  // Column after column.
  unsigned rows = 0;
  unsigned columns = 0;

  ir::Value at(unsigned row, unsigned column) const { return scalars[column * rows + row]; }
};

Real product_element(ir::Builder& b, const Matrix& x, const Matrix& y, unsigned row, unsigned column);
Real dot(ir::Builder& b, std::span<const ir::Value> x, std::span<const ir::Value> y);
Real length(ir::Builder& b, std::span<const ir::Value> x);

// The matrix must be square.
Real determinant(ir::Builder& b, const Matrix& matrix);
Real cofactor(ir::Builder& b, const Matrix& matrix, unsigned row, unsigned column);

}  // namespace scoria::spirv
