#include "spirv_to_ir/module/constants.h"

#include "spirv_to_ir/operations/operation.h"

namespace scoria::spirv {
namespace {

using enum spv::Op;

uint64_t specialize(Context& context, Id id, uint64_t default_value) {
  const std::optional spec_id = context.ids.decorations(id).get(spv::Decoration::SpecId);
  const auto& chosen = context.options.specialization;
  const auto found = spec_id ? chosen.find(*spec_id) : chosen.end();
  return found == chosen.end() ? default_value : found->second;
}

void declare_boolean(Operation op, bool truth, bool specializable) {
  op.result(scalar(Kind::boolean));
  op.define(op.b.boolean(specializable ? specialize(op.context, op.id, truth) != 0 : truth));
}

void declare_number(Operation op, bool specializable) {
  const Shape shape = op.result(scalar(op.type.kind == Kind::floating ? Kind::floating : Kind::integer));
  const uint64_t literal = op.words.literal(0, shape.bits);
  op.define(op.b.constant(shape.bits, specializable ? specialize(op.context, op.id, literal) : literal));
}

// The builder folds these, so running one on constants makes a constant and no instruction.
void evaluate(Context& context, const Instruction& in, spv::Op opcode, size_t first_operand) {
  Instruction operands = in.skip(first_operand);
  operands.opcode = opcode;
  Operation op(context, context.type(in[0]), in[1], operands);
  translate_operation(op);
  const Object& result = context.ids.get<Object>(op.id);
  const bool is_constant = result.form == Object::Form::scalars && !context.b.cursor().block->first;
  if (!is_constant) invalid("{} is not constant", context.ids.describe(op.id));
}

}  // namespace

bool declare_constant(Context& context, const Instruction& instruction) {
  const auto operation = [&] { return Operation::with_result(context, instruction); };
  switch (instruction.opcode) {
    case OpConstantTrue: declare_boolean(operation(), true, false); break;
    case OpConstantFalse: declare_boolean(operation(), false, false); break;
    case OpSpecConstantTrue: declare_boolean(operation(), true, true); break;
    case OpSpecConstantFalse: declare_boolean(operation(), false, true); break;
    case OpConstant: declare_number(operation(), false); break;
    case OpSpecConstant: declare_number(operation(), true); break;
    case OpConstantNull:
    case OpUndef: operation().define_null(); break;
    case OpConstantComposite:
    case OpSpecConstantComposite: evaluate(context, instruction, OpCompositeConstruct, 2); break;
    case OpSpecConstantOp:
      evaluate(context, instruction, static_cast<spv::Op>(instruction[2] & spv::OpCodeMask), 3);
      break;
    default: return false;
  }
  return true;
}

}  // namespace scoria::spirv
