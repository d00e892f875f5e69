// Constant folding and the bit-exact rewrites, which the builder tries before it makes an instruction.
#pragma once

#include "ir/value_table.h"

namespace scoria::ir {

class Builder;

// A simpler value with the same bits as `expression`, built at the builder's cursor if need be; or null.
Value fold(Builder& b, const Expression& expression);

}  // namespace scoria::ir
