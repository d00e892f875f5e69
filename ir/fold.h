// Constant folding, pointer folding and the algebraic rules, which the builder tries before it makes an instruction.
#pragma once

#include <optional>

#include "ir/value_table.h"

namespace scoria::ir {

class Builder;

// A simpler value for `expression`, built at the builder's cursor if need be; or null. It has the same bits, unless
// the builder asks for the inexact rules. What a fold builds is folded in turn: `depth` counts the folds under way.
Value fold(Builder& b, const Expression& expression, unsigned depth);

// The constant that an exact ALU operation on constants gives; or null.
Value fold_constants(Shader& shader, const Expression& expression);

// The bytes that a ptr_element adds to its pointer, if they are constant and fit a ptr_offset.
std::optional<uint32_t> constant_offset(const Expression& element);

}  // namespace scoria::ir
