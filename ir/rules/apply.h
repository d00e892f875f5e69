// Matches expressions against the algebraic rules, and builds their replacements.
#pragma once

#include <span>

#include "ir/value_table.h"

namespace scoria::ir {

class Builder;

namespace rules {

struct Rule;

std::span<const Rule> all();

// Each returns the replacement for an ALU expression, built at the builder's cursor; or null if no rule applies.
Value apply_first(Builder& b, const Expression& expression);
Value apply(Builder& b, const Expression& expression, const Rule& rule);

}  // namespace rules
}  // namespace scoria::ir
