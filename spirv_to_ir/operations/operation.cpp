#include "spirv_to_ir/operations/operation.h"

#include "spirv_to_ir/operations/rules.h"

namespace scoria::spirv {
namespace {

std::string describe(Shape shape) {
  const std::string width = shape.bits > 1 ? fmt::format("{}-bit ", shape.bits) : "";
  if (shape.count > 1) return fmt::format("a vector of {} {}{}s", shape.count, width, name_of(shape.kind));
  return fmt::format("a scalar {}{}{}", shape.count == 0 ? "or vector " : "", width, name_of(shape.kind));
}

std::vector<Translate> index_rules() {
  std::vector<Translate> by_opcode;
  const auto add = [&](const Rule& rule) {
    const auto number = static_cast<size_t>(rule.opcode);
    if (number >= by_opcode.size()) by_opcode.resize(number + 1);
    by_opcode[number] = rule.translate;
  };
  for (const auto rules :
       {access_rules, arithmetic_rules, atomic_rules, composite_rules, conversion_rules, fragment_rules, geometry_rules,
        image_rules, integer_rules, matrix_rules, sparse_rules, subgroup_rules}) {
    std::ranges::for_each(rules(), add);
  }
  add({spv::Op::OpExtInst, translate_extended});
  return by_opcode;
}

Translate rule_for(spv::Op opcode) {
  static const std::vector<Translate> by_opcode = index_rules();
  const auto number = static_cast<size_t>(opcode);
  if (number >= by_opcode.size() || !by_opcode[number]) refuse_opcode(opcode, "here");
  return by_opcode[number];
}

}  // namespace

Shape check_shape(const Type& type, Shape required, const char* what) {
  const bool has_shape = type.is_scalar() || type.kind == Kind::vector;
  const Shape shape = {type.scalar_kind, type.bits, type.scalars};
  if (has_shape && shape.kind == required.kind && (required.bits == 0 || required.bits == shape.bits) &&
      (required.count == 0 || required.count == shape.count)) {
    return shape;
  }
  invalid("{} must be {}, but is {}", what, describe(required), has_shape ? describe(shape) : name_of(type.kind));
}

ir::Value Operation::u32_operand(size_t index) const {
  return resize(b, ir::Op::u2u, 32, scalar_operand(index, Kind::integer));
}

void Operation::define(Scalars scalars) const {
  const auto has_width = [&](ir::Value value) { return value->bits == type.bits; };
  if (!type.is_data || scalars.size() != type.scalars || (type.bits && !std::ranges::all_of(scalars, has_width))) {
    invalid("the result type does not fit the operands");
  }
  context.ids.define(id, Object{.type = &type, .scalars = scalars});
}

void Operation::define(ir::Value value) const {
  const std::span scalars = context.allocate<ir::Value>(1);
  scalars[0] = value;
  define(scalars);
}

void Operation::define_null() const { context.ids.define(id, Object{.type = &type, .form = Object::Form::null}); }

Matrix matrix_operand(const Operation& op, size_t index) {
  const Type& type = op.operand_type(index);
  if (type.kind != Kind::matrix || type.bits != op.type.bits)
    invalid("an operand is not a matrix of the result's width");
  return {op.operand(index), type.element->length, type.length};
}

void componentwise(Operation& op, Kind kind, ir::Op alu) {
  const Shape shape = op.result(any(kind));
  const unsigned arity = ir::info(alu).operands;
  std::array<Scalars, 3> operands;
  for (unsigned i = 0; i < arity; ++i) operands[i] = op.operand(i, shape);
  op.define_each([&](unsigned i) {
    return op.b.alu(alu, operands[0][i], arity > 1 ? operands[1][i] : nullptr, arity > 2 ? operands[2][i] : nullptr);
  });
}

void translate_operation(Context& context, const Instruction& instruction) {
  static constexpr Type no_type;
  bool has_result = false;
  bool has_type = false;
  spv::HasResultAndType(instruction.opcode, &has_result, &has_type);
  Operation op = has_type ? Operation::with_result(context, instruction) : Operation(context, no_type, 0, instruction);
  translate_operation(op);
}

void translate_operation(Operation& op) {
  op.b.exact = op.id != 0 && op.context.ids.decorations(op.id).has(spv::Decoration::NoContraction);
  rule_for(op.words.opcode)(op);
}

}  // namespace scoria::spirv
