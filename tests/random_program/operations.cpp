#include "tests/random_program/operations.h"

#include <algorithm>
#include <cmath>

#include "ir/evaluate.h"
#include "ir/validate/widths.h"

namespace scoria::random_program {
namespace {

using ir::Signature;

bool gives_float(Op op) {
  const Signature signature = info(op).signature;
  return signature == Signature::floating || signature == Signature::integer_to_float ||
         signature == Signature::float_to_float;
}

bool is_float_width(const Values& values, unsigned bits) {
  return bits == 16 || bits == 32 || (bits == 64 && values.plan.options.has_float64);
}

// 0 if the program's features allow none of them.
unsigned choose_width(Values& values, ir::WidthSet widths, bool is_float) {
  if (!values.plan.has(Feature::narrow)) widths &= ~(8U | 16U);
  if (!values.plan.has(Feature::wide) || (is_float && !values.plan.options.has_float64)) widths &= ~64U;
  while (widths) {
    if (const unsigned bits = values.random.one_of({1, 8, 16, 32, 32, 64}); widths & bits) return bits;
  }
  return 0;
}

unsigned choose_result_width(Values& values, Op op) { return choose_width(values, result_widths(op), gives_float(op)); }

Op choose_op(Values& values) {
  Random& random = values.random;
  if (random.percent(20)) return random.one_of({Op::iadd, Op::isub, Op::imul, Op::iand, Op::ishl, Op::select});
  while (true) {
    auto op = static_cast<Op>(random.below(ir::op_count));
    // These have the most pairs of widths.
    if (random.percent(12)) op = random.one_of({Op::u2u, Op::i2i, Op::u2f, Op::i2f, Op::f2u, Op::f2i, Op::f2f});
    if (!is_alu(op) || (info(op).traits & ir::trait::inexact)) continue;
    if (!values.plan.has(Feature::floats) && (gives_float(op) || is_float_arithmetic(op))) continue;
    if (!values.plan.has(Feature::wide) && info(op).signature == Signature::unpack) continue;
    if (choose_result_width(values, op)) return op;
  }
}

// Into the range of the integer that `conversion` gives. A NaN becomes the least.
Value clamp_for(Values& values, const ir::Instr& conversion, Value real) {
  const bool is_signed = conversion.op == Op::f2i;
  const unsigned bits = real->bits;
  const uint64_t limit = ir::encode_float(bits, std::ldexp(1, conversion.bits - is_signed));
  const uint64_t largest_finite = ir::encode_float(bits, HUGE_VAL) - 1;
  const uint64_t least = is_signed ? std::min(limit, largest_finite) | uint64_t{1} << (bits - 1) : 0;
  return values.alu(Op::fmin, values.alu(Op::fmax, real, least), limit - 1);
}

Sample choose_operand(Values& values, const ir::Instr& instr, size_t index, Kind kind) {
  Random& random = values.random;
  if (index > 0 && random.percent(30)) {
    const uint64_t literal = kind.is_float ? random.float_bits(kind.bits) : random.integer(kind.bits);
    return {values.builder.constant(kind.bits, literal), {kind.bits, false, true}};
  }
  Sample sample = values.sample(kind);
  if (info(instr.op).signature == Signature::float_to_integer) sample.value = clamp_for(values, instr, sample.value);
  return sample;
}

// The instruction is made first, so that the rules of widths can be asked about its operands, and placed last.
void write_operation(Values& values, Op op, unsigned bits, bool uniform) {
  const std::vector<Value> unset(info(op).operands);
  ir::Instr& instr = *values.builder.shader().create(op, bits, 1, unset);
  instr.exact = is_float_arithmetic(op);
  const bool selects_floats =
      op == Op::select && is_float_width(values, bits) && values.plan.has(Feature::floats) && values.random.percent(30);
  Kind result = {bits, gives_float(op) || selects_floats, true};
  for (size_t i = 0; i < unset.size(); ++i) {
    const bool is_float = is_float_arithmetic(op) || (selects_floats && i > 0);
    const Sample operand =
        choose_operand(values, instr, i, {choose_width(values, operand_widths(instr, i), is_float), is_float, uniform});
    instr.operands[i].set(operand.value);
    result.uniform &= operand.kind.uniform;
  }
  insert(instr, values.builder.cursor());
  values.offer({&instr, result});
}

Value active_lanes(Values& values) { return values.emit(Op::ballot, 64, {values.builder.boolean(true)}); }

// `lane` if it is active, and otherwise `fallback`.
Value if_active(Values& values, Value lane, Value fallback) {
  Value bit = values.alu(Op::iand, values.alu(Op::unpack_low, {values.alu(Op::ushr, {active_lanes(values), lane})}), 1);
  return values.alu(Op::select, {values.alu(Op::ine, bit, 0), lane, fallback});
}

void write_lane_read(Values& values, Kind kind) {
  Random& random = values.random;
  const uint32_t last_lane = values.builder.shader().info.subgroup_size - 1;
  const Op op = random.one_of({Op::read_first, Op::read_lane, Op::shuffle});
  std::vector<Value> operands = {values.pick(kind)};
  if (op == Op::read_lane) {
    Value fallback = values.alu(random.one_of({Op::find_lsb, Op::ufind_msb}), {active_lanes(values)});
    operands.push_back(if_active(values, values.small(last_lane, true), fallback));
  } else if (op == Op::shuffle) {
    Value own = values.built_in(ir::SystemValue::subgroup_invocation);
    Value lane = random.percent(50) ? values.small(last_lane) : values.alu(Op::ixor, own, random.between(1, last_lane));
    operands.push_back(if_active(values, lane, own));
  }
  values.offer({values.emit(op, kind.bits, operands), {kind.bits, kind.is_float}});
}

void write_reduction(Values& values, Kind kind) {
  Random& random = values.random;
  Value value = values.pick(kind);
  Op combine = random.one_of({Op::iand, Op::ior, Op::ixor});
  if (kind.is_float) {
    // With no NaN and no negative zero, the order cannot show.
    combine = random.one_of({Op::fmin, Op::fmax});
    value = values.alu(Op::fadd, values.alu(Op::fmax, value, ir::encode_float(kind.bits, -1000)), 0);
  } else if (kind.bits != 1 && random.percent(75)) {
    combine = random.one_of({Op::iadd, Op::iadd, Op::imul, Op::imin, Op::imax, Op::umin, Op::umax});
  }
  const Op op = random.one_of({Op::reduce, Op::reduce, Op::inclusive_scan, Op::exclusive_scan});
  const uint32_t cluster = op == Op::reduce && random.percent(50) ? 1U << random.below(7) : 0;
  const ir::Immediates immediates =
      ir::immediates(combine, std::min(cluster, values.builder.shader().info.subgroup_size));
  values.offer({values.emit(op, kind.bits, {value}, immediates), {kind.bits, kind.is_float}});
}

}  // namespace

// A run at one width, often of one operation, gives the algebraic rules something to match.
void write_arithmetic(Values& values) {
  Random& random = values.random;
  const bool uniform = random.percent(20);
  Op op = choose_op(values);
  unsigned bits = choose_result_width(values, op);
  for (unsigned count = random.between(1, 4); count > 0; --count) {
    write_operation(values, op, bits, uniform);
    if (random.percent(80)) op = choose_op(values);
    if (bits == 1 || !(result_widths(op) & bits) || (gives_float(op) && !is_float_width(values, bits)))
      bits = choose_result_width(values, op);
  }
}

void write_subgroup_operation(Values& values) {
  Random& random = values.random;
  const Kind kind = values.random_kind();
  if (random.percent(30)) return write_lane_read(values, kind);
  if (random.percent(60)) return write_reduction(values, kind);
  const Op op = random.one_of({Op::elect, Op::ballot, Op::vote_any, Op::vote_all});
  const unsigned bits = result_widths(op);
  values.offer(
      {op == Op::elect ? values.emit(op, bits, {}) : values.emit(op, bits, {values.pick({1, false, kind.uniform})}),
       {bits}});
}

}  // namespace scoria::random_program
