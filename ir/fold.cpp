#include "ir/fold.h"

#include <algorithm>

#include "ir/builder.h"
#include "ir/evaluate.h"
#include "ir/rules/apply.h"

namespace scoria::ir {
namespace {

constexpr uint64_t max_offset = INT32_MAX;
// Keeps folds from following a long chain of defs.
constexpr unsigned max_depth = 8;

Space space_of(const Expression& pointer) { return static_cast<Space>(pointer.immediates[0]); }

bool is_pointer_into(const Instr& value, Space space) {
  switch (value.op) {
    case Op::buffer_ptr: return space == Space::buffer;
    case Op::variable_ptr:
    case Op::ptr_cast:
    case Op::ptr_offset:
    case Op::ptr_element: return value.space() == space;
    default: return false;
  }
}

Value fold_offset(Builder& b, const Expression& expression) {
  Value base = expression.operands[0];
  const uint64_t offset = expression.immediates[1];
  if (offset == 0) return base;
  if (base->op != Op::ptr_offset || offset + base->get(Imm::offset) > max_offset) return nullptr;
  return b.ptr_offset(space_of(expression), base->operand(0), offset + base->get(Imm::offset));
}

}  // namespace

Value fold_constants(Shader& shader, const Expression& expression) {
  const OpInfo& op = info(expression.op);
  if (!is_alu(expression.op) || (op.traits & trait::inexact)) return nullptr;
  std::array<uint64_t, 3> literals = {};
  for (size_t i = 0; i < op.operands; ++i) {
    if (!expression.operands[i]->is_constant()) return nullptr;
    literals[i] = expression.operands[i]->literal();
  }
  return shader.constant(expression.bits, evaluate(expression.op, expression.bits, expression.operands[0]->bits,
                                                   literals[0], literals[1], literals[2]));
}

std::optional<uint32_t> constant_offset(const Expression& element) {
  const Instr& index = *element.operands[1];
  if (!index.is_constant() || index.signed_literal() < 0 || index.literal() > max_offset) return std::nullopt;
  const Space space = space_of(element);
  const uint64_t stride = element.immediates[1];
  const uint64_t length = element.immediates[2];
  const bool clamps = length != 0 && (space == Space::private_ || space == Space::input || space == Space::output);
  const uint64_t offset = stride * (clamps ? std::min(index.literal(), length - 1) : index.literal());
  return offset <= max_offset ? std::optional<uint32_t>(offset) : std::nullopt;
}

Value fold(Builder& b, const Expression& expression, unsigned depth) {
  if (Value constant = fold_constants(b.shader(), expression)) return constant;
  if (depth > max_depth) return nullptr;
  if (is_alu(expression.op)) return rules::apply_first(b, expression);
  Value first = expression.operands[0];
  switch (expression.op) {
    case Op::extract: return first->components == 1 ? first : nullptr;
    case Op::ptr_cast: return is_pointer_into(*first, space_of(expression)) ? first : nullptr;
    case Op::ptr_offset: return fold_offset(b, expression);
    case Op::ptr_element: {
      const auto offset = constant_offset(expression);
      return offset ? b.ptr_offset(space_of(expression), first, *offset) : nullptr;
    }
    default: return nullptr;
  }
}

}  // namespace scoria::ir
