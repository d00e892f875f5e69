#include "ir/builder.h"

#include <algorithm>
#include <array>

#include "ir/evaluate.h"
#include "ir/fold.h"

namespace scoria::ir {
namespace {

unsigned result_bits(Op op, Value first, Value second) {
  switch (info(op).signature) {
    case Signature::integer:
    case Signature::logic:
    case Signature::floating:
    case Signature::shift: return first->bits;
    case Signature::equality:
    case Signature::integer_compare:
    case Signature::float_compare: return 1;
    case Signature::select: return second->bits;
    case Signature::count:
    case Signature::packed:
    case Signature::unpack: return 32;
    case Signature::pack: return 64;
    default: assert(!"a conversion needs its width"); return 0;
  }
}

// Constants go last, and otherwise the older value first, so that equal expressions look equal.
void order_operands(Expression& expression) {
  if (!(info(expression.op).traits & trait::commutative)) return;
  auto& [a, b, c] = expression.operands;
  if (std::pair(a->is_constant(), a->id) > std::pair(b->is_constant(), b->id)) std::swap(a, b);
}

}  // namespace

void Builder::move_to(Cursor cursor) {
  cursor_ = cursor;
  seen_.clear();
}

void Builder::advance_to_replace(Instr& instr) {
  advance_to(Cursor::before(instr));
  location = instr.location;
  exact = instr.exact;
}

Value Builder::float_constant(unsigned bits, double number) { return constant(bits, encode_float(bits, number)); }

Value Builder::emit(Op op, unsigned bits, std::span<const Value> operands, Immediates immediates, unsigned components) {
  if (!is_mergeable(op, immediates)) return insert_new(op, bits, bits ? components : 0, operands, immediates);

  Expression expression{op, static_cast<uint8_t>(bits), static_cast<uint8_t>(components), immediates};
  std::ranges::copy(operands, expression.operands.begin());
  order_operands(expression);
  if (Value known = reuse(expression)) return known;
  Instr* instr = insert_new(op, bits, components, std::span(expression.operands).first(operands.size()), immediates);
  seen_.add(expression, instr);
  return instr;
}

Value Builder::simplify(Instr& instr) {
  if (!instr.is_mergeable()) return &instr;
  Expression expression = Expression::of(instr);
  order_operands(expression);
  if (Value known = reuse(expression)) return known;
  if (!instr.operands.empty() && instr.operand(0) != expression.operands[0]) {
    instr.operands[0].set(expression.operands[0]);
    instr.operands[1].set(expression.operands[1]);
  }
  seen_.add(expression, &instr);
  return &instr;
}

Value Builder::reuse(const Expression& expression) {
  Value folded = fold(*this, expression, fold_depth_++);
  --fold_depth_;
  if (folded) return folded;
  Value known = seen_.find(expression, *cursor_.block);
  if (known) known->exact |= exact && is_float_arithmetic(known->op);
  return known;
}

Value Builder::alu(Op op, Value a, Value b, Value c) {
  const std::array operands = {a, b, c};
  return emit(op, result_bits(op, a, b), std::span(operands).first(info(op).operands));
}

Value Builder::system_value(SystemValue which, unsigned component) {
  return emit(Op::system_value, 32, {}, immediates(which, component));
}

Value Builder::variable_ptr(uint32_t variable) {
  return emit(Op::variable_ptr, 64, {}, immediates(shader_.variables[variable].space, variable));
}

Value Builder::ptr_offset(Space space, Value pointer, uint32_t offset) {
  return emit(Op::ptr_offset, 64, {pointer}, immediates(space, offset));
}

Value Builder::ptr_element(Space space, Value pointer, Value index, uint32_t stride, uint32_t length) {
  return emit(Op::ptr_element, 64, {pointer, index}, immediates(space, stride, length));
}

Value Builder::load(Space space, Value pointer, unsigned bits, unsigned components, Access access) {
  return emit(Op::load, bits, {pointer}, immediates(space, access), components);
}

void Builder::store(Space space, Value pointer, std::span<const Value> components, Access access) {
  std::array<Value, 1 + max_components> operands = {pointer};
  assert(components.size() <= max_components);
  std::ranges::copy(components, operands.begin() + 1);
  emit(Op::store, 0, std::span(operands).first(1 + components.size()), immediates(space, access));
}

Construct& Builder::begin_if(Value condition) { return begin(Op::if_, std::span(&condition, 1)); }

Construct& Builder::begin_scope() { return begin(Op::scope, {}); }

Construct& Builder::begin_loop(std::span<const Value> initial) {
  Construct& loop = begin(Op::loop, initial);
  for (Value value : initial) shader_.add_header_phi(loop, value->bits);
  return loop;
}

Construct& Builder::begin(Op op, std::span<const Value> operands) {
  Construct& construct = *insert_new(op, 0, 0, operands, {})->as_construct();
  advance_to(Cursor::at_end(construct.body()));
  return construct;
}

void Builder::exit(Construct& target, std::span<const Value> values) {
  for (size_t i = target.phis.size(); i < values.size(); ++i) shader_.add_phi(target, values[i]->bits);
  place(*shader_.create_jump(Op::exit, target, values));
}

void Builder::repeat(Construct& loop, std::span<const Value> values) {
  place(*shader_.create_jump(Op::repeat, loop, values));
}

void Builder::exit_if(Value condition, Construct& target, std::span<const Value> values) {
  Construct& branch = begin_if(condition);
  exit(target, values);
  begin_else(branch);
  exit(branch);
  end(branch);
}

Instr* Builder::insert_new(Op op, unsigned bits, unsigned components, std::span<const Value> operands,
                           Immediates immediates) {
  Instr* instr = shader_.create(op, bits, components, operands, immediates);
  instr->exact = exact && is_float_arithmetic(op);
  place(*instr);
  return instr;
}

void Builder::place(Instr& instr) {
  instr.location = location;
  insert(instr, cursor_);
}

}  // namespace scoria::ir
