// The tables that say how to translate each operation, one for each file of this folder.
#pragma once

#include "spirv_to_ir/operations/operation.h"

namespace scoria::spirv {

using Translate = void (*)(Operation& op);

struct Rule {
  spv::Op opcode;
  Translate translate;
};

std::span<const Rule> access_rules();
std::span<const Rule> arithmetic_rules();
std::span<const Rule> atomic_rules();
std::span<const Rule> composite_rules();
std::span<const Rule> conversion_rules();
std::span<const Rule> fragment_rules();
std::span<const Rule> geometry_rules();
std::span<const Rule> image_rules();
std::span<const Rule> integer_rules();
std::span<const Rule> matrix_rules();
std::span<const Rule> sparse_rules();
std::span<const Rule> subgroup_rules();

// OpExtInst, whose one semantic set is GLSL.std.450.
void translate_extended(Operation& op);
void interpolate_at_centroid(Operation& op);
void interpolate_at_sample(Operation& op);
void interpolate_at_offset(Operation& op);

// An IR operation on each component, whose operands all have the result's shape.
void componentwise(Operation& op, Kind kind, ir::Op alu);

template <ir::Op alu>
void on_floats(Operation& op) {
  componentwise(op, Kind::floating, alu);
}

template <ir::Op alu>
void on_integers(Operation& op) {
  componentwise(op, Kind::integer, alu);
}

}  // namespace scoria::spirv
