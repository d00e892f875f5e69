// What only fragment shaders do: derivatives, interpolation at a chosen place, and helper invocations.
#include "spirv_to_ir/math/real.h"
#include "spirv_to_ir/memory/load_store.h"
#include "spirv_to_ir/operations/rules.h"

namespace scoria::spirv {
namespace {

using ir::Derivative;
using ir::Op;
using ir::Value;

Scalars differentiable_operand(const Operation& op) {
  op.context.require_fragment_stage();
  if (op.type.bits == 64) invalid("the instruction has no 64-bit form");
  return op.operand(0, op.result(any(Kind::floating)));
}

Value derivative(ir::Builder& b, Derivative kind, Value x) {
  return b.emit(Op::derivative, x->bits, {x}, ir::immediates(kind));
}

template <Derivative kind>
void differentiate(Operation& op) {
  const Scalars x = differentiable_operand(op);
  op.define_each([&](unsigned i) { return derivative(op.b, kind, x[i]); });
}

template <Derivative along_x, Derivative along_y>
void filter_width(Operation& op) {
  const Scalars x = differentiable_operand(op);
  op.define_each([&](unsigned i) {
    const Real across = abs(Real{op.b, derivative(op.b, along_x, x[i])});
    return across + abs(Real{op.b, derivative(op.b, along_y, x[i])});
  });
}

void demote(Operation& op) {
  op.context.require_fragment_stage();
  op.b.emit(Op::demote, 0, {});
}

void is_helper(Operation& op) {
  op.context.require_fragment_stage();
  op.result(scalar(Kind::boolean));
  op.define(op.b.emit(Op::is_helper, 1, {}));
}

// `position(axis)` gives the place in the pixel.
template <typename Position>
void interpolate(Operation& op, const Position& position) {
  Context& context = op.context;
  context.require_fragment_stage();
  const Pointer input = pointer_of(context, op.words[0]);
  if (input.space != ir::Space::input) invalid("the interpolant is not an input");
  const Shape shape = check_shape(*input.pointee, op.result(any(Kind::floating)), "the interpolant");
  Value x = position(0U);
  Value y = position(1U);
  op.define(read_chosen(context, input, [&](const Pointer& chosen) -> Scalars {
    const std::span scalars = allocate_value(context, op.type);
    for (uint32_t i = 0; i < shape.count; ++i) {
      Value address = emit_address(context, shape.count == 1 ? chosen : chosen.part(i));
      scalars[i] = op.b.emit(Op::interpolate_at, shape.bits, {address, x, y});
    }
    return scalars;
  }));
}

using enum spv::Op;
using enum Derivative;
constexpr Rule rules[] = {
    {OpDPdx, differentiate<fine_x>},
    {OpDPdy, differentiate<fine_y>},
    {OpFwidth, filter_width<fine_x, fine_y>},
    {OpDPdxFine, differentiate<fine_x>},
    {OpDPdyFine, differentiate<fine_y>},
    {OpFwidthFine, filter_width<fine_x, fine_y>},
    {OpDPdxCoarse, differentiate<coarse_x>},
    {OpDPdyCoarse, differentiate<coarse_y>},
    {OpFwidthCoarse, filter_width<coarse_x, coarse_y>},
    {OpDemoteToHelperInvocation, demote},
    {OpIsHelperInvocationEXT, is_helper},
};

}  // namespace

std::span<const Rule> fragment_rules() { return rules; }

void interpolate_at_centroid(Operation& op) {
  interpolate(op, [&](unsigned axis) { return op.b.system_value(ir::SystemValue::centroid_position, axis); });
}

void interpolate_at_sample(Operation& op) {
  Value sample = op.u32_operand(1);
  interpolate(op, [&](unsigned axis) { return op.b.emit(Op::sample_position_of, 32, {sample}, {axis}); });
}

void interpolate_at_offset(Operation& op) {
  const Scalars offset = op.operand(1, {Kind::floating, 0, 2});
  interpolate(op, [&](unsigned axis) -> Value { return Real{op.b, resize(op.b, Op::f2f, 32, offset[axis])} + 0.5; });
}

}  // namespace scoria::spirv
