#include "tests/random_program/values.h"

#include <algorithm>
#include <bit>

#include "ir/validate/widths.h"

namespace scoria::random_program {
namespace {

using ir::Access;
using ir::immediates;
using ir::SystemValue;

struct BuiltIn {
  SystemValue which;
  uint32_t components;
  bool uniform;
};

constexpr BuiltIn built_ins[] = {
    {SystemValue::global_invocation_id, 3, false},
    {SystemValue::local_invocation_id, 3, false},
    {SystemValue::local_invocation_index, 1, false},
    {SystemValue::workgroup_id, 3, true},
    {SystemValue::workgroup_size, 3, true},
    {SystemValue::num_workgroups, 3, true},
    {SystemValue::subgroup_size, 1, true},
    {SystemValue::num_subgroups, 1, true},
    {SystemValue::subgroup_id, 1, false},
    {SystemValue::subgroup_invocation, 1, false},
    {SystemValue::subgroup_eq_mask, 4, false},
    {SystemValue::subgroup_ge_mask, 4, false},
    {SystemValue::subgroup_gt_mask, 4, false},
    {SystemValue::subgroup_le_mask, 4, false},
    {SystemValue::subgroup_lt_mask, 4, false},
};
constexpr size_t built_ins_without_subgroups = 6;

}  // namespace

Values::Values(Plan& program_plan, ir::Impl& impl)
    : plan(program_plan), random(plan.random), builder(*plan.program.shader, ir::Cursor::at_end(impl.body)) {
  if (plan.numbers_by_global_id) {
    invocation_number_ = number_in_grid(SystemValue::global_invocation_id, builder.shader().info.workgroup_size);
  } else {
    invocation_number_ = alu(Op::iadd, {alu(Op::imul, workgroup_number(), plan.workgroup_invocations()),
                                        built_in(SystemValue::local_invocation_index)});
  }
}

Value Values::emit(Op op, unsigned bits, const std::vector<Value>& operands, ir::Immediates immediates,
                   unsigned components) {
  Value instr = builder.shader().create(op, bits, bits ? components : 0, operands, immediates);
  instr->exact = is_float_arithmetic(op);
  insert(*instr, builder.cursor());
  return instr;
}

Value Values::alu(Op op, const std::vector<Value>& operands) {
  const ir::WidthSet widths = result_widths(op);
  return emit(op, std::has_single_bit(widths) ? widths : operands[op == Op::select ? 1 : 0]->bits, operands);
}

Value Values::variable_pointer(uint32_t variable) {
  return emit(Op::variable_ptr, 64, {}, immediates(builder.shader().variables[variable].space, variable));
}

Value Values::buffer_pointer(Binding binding, Value index) {
  return emit(Op::buffer_ptr, 64, {index ? index : u32(0)}, {binding.set, binding.binding});
}

Value Values::element(Space space, Value pointer, Value index, uint32_t stride, uint32_t length) {
  return emit(Op::ptr_element, 64, {pointer, index}, immediates(space, stride, length));
}

Value Values::offset(Space space, Value pointer, uint32_t bytes) {
  return bytes == 0 ? pointer : emit(Op::ptr_offset, 64, {pointer}, immediates(space, bytes));
}

Value Values::load(Space space, Value pointer, unsigned bits, Access access) {
  return emit(Op::load, bits, {pointer}, immediates(space, access));
}

void Values::store(Space space, Value pointer, Value value) { emit(Op::store, 0, {pointer, value}, immediates(space)); }

Value Values::built_in(SystemValue which, unsigned component) {
  const uint32_t components = std::ranges::find(built_ins, which, &BuiltIn::which)->components;
  Value pointer = variable_pointer(plan.built_in_variable(which, components));
  if (components == 1 || random.percent(50)) {
    return load(Space::input, offset(Space::input, pointer, 4 * component), 32, Access::read_only);
  }
  Value vector = emit(Op::load, 32, {pointer}, immediates(Space::input, Access::read_only), components);
  return emit(Op::extract, 32, {vector}, {component});
}

// The row-major number of `id`, in a grid that has `scale` points for each workgroup.
Value Values::number_in_grid(SystemValue id, const std::array<uint32_t, 3>& scale) {
  Value number = nullptr;
  for (unsigned axis = 3; axis-- > 0;) {
    const uint32_t extent = plan.program.num_workgroups[axis] * scale[axis];
    if (extent == 1) continue;
    Value along = built_in(id, axis);
    if (const uint32_t base = plan.program.base_workgroup[axis]) along = alu(Op::isub, along, base * scale[axis]);
    number = number ? alu(Op::iadd, {alu(Op::imul, number, extent), along}) : along;
  }
  return number ? number : u32(0);
}

Value Values::workgroup_number() { return number_in_grid(SystemValue::workgroup_id, {1, 1, 1}); }

unsigned Values::random_bits(bool is_float) {
  if (plan.has(Feature::wide) && (!is_float || plan.options.has_float64) && random.percent(20)) return 64;
  if (plan.has(Feature::narrow) && random.percent(25)) return is_float ? 16 : random.one_of({8, 16});
  return 32;
}

Kind Values::random_kind() {
  const bool is_float = plan.has(Feature::floats) && random.percent(25);
  return {!is_float && random.percent(15) ? 1 : random_bits(is_float), is_float, random.percent(25)};
}

Sample Values::sample(Kind kind) {
  if (random.percent(kind.bits == 1 ? 3 : 8)) {
    const uint64_t literal = kind.is_float ? random.float_bits(kind.bits) : random.integer(kind.bits);
    return {builder.constant(kind.bits, literal), {kind.bits, false, true}};
  }
  if (random.percent(10)) return fresh(kind);
  // Mostly a recent one, so that chains of operations form.
  for (size_t i = pool_.size(); i-- > 0;) {
    const Sample found = pool_[i];
    if (found.kind.bits != kind.bits || (kind.uniform && !found.kind.uniform)) continue;
    if (!random.percent(found.kind.is_float == kind.is_float ? 45 : 12)) continue;
    if (kind.is_float || !found.kind.is_float) return found;
    return {canonical(found.value), {kind.bits, false, found.kind.uniform}};
  }
  return fresh(kind);
}

Sample Values::fresh(Kind kind) {
  const bool uniform = kind.uniform || random.percent(15);
  Value value = nullptr;
  if (kind.bits == 1) {
    value = condition(uniform);
  } else if (kind.bits == 32 && !kind.is_float && random.percent(40)) {
    value = uniform || random.percent(40) ? any_built_in(uniform) : affine();
  } else if (uniform) {
    value = push_constant(kind.bits);
  } else {
    Value index = alu(Op::iadd, invocation_number_, random.below(16));
    if (kind.bits == 64) index = alu(Op::iand, index, input_size / 8 - 1);
    value = load(Space::buffer, element(Space::buffer, buffer_pointer(input_buffer), index, kind.bits / 8), kind.bits,
                 random.one_of({Access::plain, Access::read_only}));
  }
  return pool_.emplace_back(Sample{value, {kind.bits, false, uniform}});
}

Value Values::push_constant(unsigned bits) {
  const uint32_t place = push_constant_data + random.below(push_constant_data_size * 8 / bits) * bits / 8;
  Value pointer = offset(Space::push_constant, variable_pointer(plan.push_constants), place);
  return load(Space::push_constant, pointer, bits, Access::read_only);
}

Value Values::any_built_in(bool uniform) {
  while (true) {
    const BuiltIn& chosen =
        built_ins[random.below(plan.has(Feature::subgroups) ? std::size(built_ins) : built_ins_without_subgroups)];
    if (chosen.uniform || !uniform) return built_in(chosen.which, random.below(chosen.components));
  }
}

Value Values::affine() {
  const SystemValue which = random.one_of({SystemValue::global_invocation_id, SystemValue::local_invocation_id,
                                           SystemValue::local_invocation_index, SystemValue::subgroup_invocation});
  Value id = random.percent(30) ? invocation_number_ : built_in(which);
  if (random.percent(15)) return alu(Op::isub, {u32(random.below(40)), id});
  if (random.percent(40)) id = alu(Op::imul, id, random.one_of({2, 3, 4, -1, -2}));
  if (random.percent(30)) return alu(Op::iadd, {id, small(15, true)});
  return alu(Op::iadd, id, random.between(0, 12) - 6);
}

Value Values::condition(bool uniform) {
  const Op order = random.one_of({Op::ult, Op::uge, Op::ilt, Op::ige});
  if (!uniform && random.percent(30))
    return alu(order, {affine(), u32(random.below(plan.workgroup_invocations() + 2))});
  if (random.percent(50)) {
    const Op op = random.one_of({Op::ieq, Op::ine});
    const uint32_t mask = random.one_of({1, 3, 4, 6});
    return alu(op, small(mask, uniform), 0);
  }
  const bool is_float = plan.has(Feature::floats) && random.percent(30);
  const Kind kind = {random_bits(is_float), is_float, uniform};
  return alu(is_float ? random.one_of({Op::flt, Op::fge}) : order, {pick(kind), pick(kind)});
}

// The same bits for every NaN.
Value Values::canonical(Value real) {
  return alu(Op::select, {alu(Op::fne, {real, real}), builder.constant(real->bits, ~uint64_t{0}), real});
}

void Values::close_scope(size_t mark) {
  std::vector<Sample> seen;
  for (const Sample& sample : std::span(pool_).subspan(mark)) {
    if (random.percent(sample.value->is_used() ? 25 : 95)) seen.push_back(sample);
  }
  observe(seen);
  pool_.resize(mark);
}

void Values::observe(std::span<const Sample> samples) {
  if (samples.empty()) return;
  Value pointer = variable_pointer(plan.checksum);
  Value sum = load(Space::private_, pointer, 32);
  const auto add = [&](Value word) { sum = alu(Op::iadd, {alu(Op::imul, sum, 31), word}); };
  for (const Sample& sample : samples) {
    Value value = sample.kind.is_float ? canonical(sample.value) : sample.value;
    if (value->bits == 1) value = alu(Op::select, {value, u32(1), u32(0)});
    if (value->bits < 32) value = emit(random.one_of({Op::u2u, Op::i2i}), 32, {value});
    if (value->bits == 64) add(alu(Op::unpack_high, {value}));
    add(value->bits == 64 ? alu(Op::unpack_low, {value}) : value);
  }
  // Otherwise two wrong sign bits would cancel.
  store(Space::private_, pointer, alu(Op::ixor, {sum, alu(Op::ushr, sum, 15)}));
}

}  // namespace scoria::random_program
