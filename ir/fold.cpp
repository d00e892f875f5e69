#include "ir/fold.h"

#include "ir/builder.h"
#include "ir/evaluate.h"

namespace scoria::ir {
namespace {

Value fold_constants(Builder& b, const Expression& expression) {
  const OpInfo& op = info(expression.op);
  if (op.traits & trait::inexact) return nullptr;
  std::array<uint64_t, 3> literals = {};
  for (size_t i = 0; i < op.operands; ++i) {
    if (!expression.operands[i]->is_constant()) return nullptr;
    literals[i] = expression.operands[i]->literal();
  }
  return b.constant(expression.bits, evaluate(expression.op, expression.bits, expression.operands[0]->bits, literals[0],
                                              literals[1], literals[2]));
}

}  // namespace

Value fold(Builder& b, const Expression& expression) {
  if (is_alu(expression.op)) return fold_constants(b, expression);
  if (expression.op == Op::extract && expression.operands[0]->components == 1) return expression.operands[0];
  return nullptr;
}

}  // namespace scoria::ir
