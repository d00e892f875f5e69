// How each operation's shape follows from its operands' shapes. Uniformity iterates these rules to a fixed point.
#pragma once

#include "ir/analysis/uniformity.h"

namespace scoria::ir {

inline constexpr Shape uniform_shape = {Shape::Kind::affine};
inline constexpr Shape varying_shape = {Shape::Kind::varying};

// The most that can be said of a value that has one shape or the other, the same choice in every lane.
Shape join(Shape a, Shape b);

// For any instruction that defines a value, but for phis.
Shape result_shape(const Instr& instr, const Uniformity& known, LaneGroup group);

}  // namespace scoria::ir
