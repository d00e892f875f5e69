// One instruction that computes or accesses something, with accessors that check its operands and its result. A rule
// that takes everything through them cannot build invalid IR.
#pragma once

#include "spirv_to_ir/math/matrix.h"
#include "spirv_to_ir/values.h"

namespace scoria::spirv {

// A scalar or a vector. As a requirement, 0 allows any width or count.
struct Shape {
  Kind kind = Kind::void_;
  unsigned bits = 0;
  unsigned count = 0;

  Shape with_kind(Kind other) const { return {other, 0, count}; }
  Shape with_count(unsigned other) const { return {kind, bits, other}; }
};

constexpr Shape any(Kind kind) { return {kind}; }
constexpr Shape scalar(Kind kind) { return {kind, 0, 1}; }
// Returns the type's own shape.
Shape check_shape(const Type& type, Shape required, const char* what);

class Operation {
 public:
  Operation(Context& owner, const Type& result_type, Id result_id, const Instruction& operands)
      : context(owner), b(owner.b), type(result_type), id(result_id), words(operands) {}
  static Operation with_result(Context& context, const Instruction& in) {
    return {context, context.type(in[0]), in[1], in.skip(2)};
  }

  Context& context;
  ir::Builder& b;
  const Type& type;
  Id id;
  Instruction words;  // Those after the result. Operands are numbered from there.

  Shape result(Shape required) const { return check_shape(type, required, "the result"); }

  const Type& operand_type(size_t index) const { return type_of(context, words[index]); }
  Shape operand_shape(size_t index, Shape required) const {
    return check_shape(operand_type(index), required, "an operand");
  }
  Scalars operand(size_t index) const { return value_of(context, words[index]); }
  Scalars operand(size_t index, const Type& required) const { return value_of(context, words[index], required); }
  Scalars operand(size_t index, Shape required) const {
    operand_shape(index, required);
    return operand(index);
  }
  ir::Value scalar_operand(size_t index, Kind kind) const { return operand(index, scalar(kind))[0]; }
  // An integer scalar of any width, such as a bit offset or a lane.
  ir::Value u32_operand(size_t index) const;
  uint64_t constant_operand(size_t index) const { return integer_constant(context, words[index]); }

  void define(Scalars scalars) const;
  void define(ir::Value value) const;
  void define_null() const;
  // Defines each scalar of the result as `compute(index)`.
  template <typename Compute>
  void define_each(const Compute& compute) const {
    const std::span scalars = allocate_value(context, type);
    for (unsigned i = 0; i < scalars.size(); ++i) scalars[i] = compute(i);
    define(scalars);
  }
};

// Of the result's width.
Matrix matrix_operand(const Operation& op, size_t index);

void translate_operation(Context& context, const Instruction& instruction);
void translate_operation(Operation& op);

}  // namespace scoria::spirv
