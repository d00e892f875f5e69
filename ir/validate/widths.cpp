#include "ir/validate/widths.h"

#include <algorithm>

namespace scoria::ir {
namespace {

// Operand rules that depend on the instruction.
constexpr WidthSet as_result = 1 << 8;
constexpr WidthSet as_previous = 1 << 9;
constexpr WidthSet base = 1 << 10;  // Of a lowered access.

struct Shape {
  WidthSet result = all_widths;
  // Further operands follow the last rule. Unlisted ones may have any width.
  std::array<WidthSet, 5> operands = {};
};

Shape alu_shape(Op op) {
  const auto same = [](WidthSet widths) { return Shape{widths, {as_result, as_result, as_result}}; };
  if (op == Op::f2f_rtz) return {16, {32 | 64}};
  if (op != Op::frsq && (info(op).traits & trait::inexact)) return same(16 | 32);
  switch (info(op).signature) {
    case Signature::integer: return same(integer_widths);
    case Signature::logic: return same(all_widths);
    case Signature::floating: return same(float_widths);
    case Signature::packed: return same(32);
    case Signature::shift: return {integer_widths, {as_result, 32}};
    case Signature::count: return {32, {integer_widths}};
    case Signature::equality: return {1, {all_widths, as_previous}};
    case Signature::integer_compare: return {1, {integer_widths, as_previous}};
    case Signature::float_compare: return {1, {float_widths, as_previous}};
    case Signature::select: return {all_widths, {1, as_result, as_result}};
    case Signature::integer_to_integer: return {integer_widths, {integer_widths}};
    case Signature::integer_to_float: return {float_widths, {integer_widths}};
    case Signature::float_to_integer: return {integer_widths, {float_widths}};
    case Signature::float_to_float: return {float_widths, {float_widths}};
    case Signature::pack: return {64, {32, 32}};
    case Signature::unpack: return {32, {64}};
    case Signature::not_alu: break;
  }
  return {};
}

Shape shape(Op op) {
  switch (op) {
    case Op::if_: return {0, {1}};
    case Op::system_value: return {32};
    case Op::variable_ptr: return {64};
    case Op::buffer_ptr: return {64, {32}};
    case Op::ptr_cast:
    case Op::ptr_offset: return {64, {64}};
    case Op::ptr_element: return {64, {64, 32 | 64}};
    case Op::bytes_left: return {32, {64}};
    case Op::load: return {all_widths, {64}};
    case Op::store: return {0, {64, all_widths, as_previous, as_previous, as_previous}};
    case Op::atomic: return {32 | 64, {64, as_result, as_result}};
    case Op::load_at: return {all_widths, {base, 32}};
    case Op::store_at: return {0, {base, 32, all_widths, as_previous, as_previous}};
    case Op::atomic_at: return {32 | 64, {base, 32, as_result, as_result}};
    case Op::buffer_size: return {32, {32}};
    case Op::load_bounded: return {all_widths, {64, 32, 32}};
    case Op::store_bounded: return {0, {64, 32, 32, all_widths, as_previous}};
    case Op::atomic_bounded: return {32 | 64, {64, 32, 32, as_result, as_result}};
    case Op::interpolate_at: return {float_widths, {64, 32, 32}};
    case Op::load_input:
    case Op::load_output: return {32};
    case Op::load_vertex_input:
    case Op::load_vertex_output: return {32, {32}};
    case Op::store_vertex_output: return {0, {32, 32}};
    case Op::load_interpolated: return {32, {32, 32}};
    case Op::store_output: return {0, {32}};
    case Op::derivative: return {16 | 32, {as_result}};
    case Op::sample_position_of:
    case Op::descriptor: return {32, {32}};
    case Op::image_read:
    case Op::image_atomic: return {32, {32, 32, 32, 32, 32}};
    case Op::image_write: return {0, {32, 32, 32, 32, 32}};
    case Op::call_data: return {64};
    case Op::call_host: return {32, {64, 64, 64, 64, 32}};
    case Op::load_groups: return {8 | 16 | 32};
    case Op::store_groups: return {0};
    case Op::is_helper:
    case Op::elect: return {1};
    case Op::ballot: return {64, {1}};
    case Op::vote_any:
    case Op::vote_all: return {1, {1}};
    case Op::read_lane:
    case Op::shuffle: return {all_widths, {as_result, 32}};
    case Op::set_inactive: return {all_widths, {as_result, as_result}};
    case Op::extract:
    case Op::swap_lanes:
    case Op::read_first:
    case Op::reduce:
    case Op::inclusive_scan:
    case Op::exclusive_scan: return {all_widths, {as_result}};
    default: return alu_shape(op);
  }
}

WidthSet operand_rule(Op op, size_t index) {
  const auto rules = shape(op).operands;
  return rules[std::min(index, rules.size() - 1)];
}

// The phis that the operands of a loop or a jump feed.
std::span<const Value> fed_phis(const Instr& instr) {
  if (instr.op == Op::loop) return instr.as_construct()->header_phis;
  const Jump* jump = instr.as_jump();
  if (!jump || !jump->target) return {};
  return jump->op == Op::exit ? jump->target->phis : jump->target->header_phis;
}

}  // namespace

WidthSet result_widths(Op op) { return shape(op).result; }

bool has_result_width(Op op, size_t index) { return operand_rule(op, index) == as_result; }

WidthSet operand_widths(const Instr& instr, size_t index) {
  if (const auto phis = fed_phis(instr); index < phis.size()) return phis[index]->bits;
  switch (const WidthSet rule = operand_rule(instr.op, index)) {
    case 0: return all_widths;
    case as_result: return instr.bits;
    case as_previous: return instr.operand(index - 1) ? instr.operand(index - 1)->bits : all_widths;
    case base: return instr.space() == Space::global ? 64 : 32;
    default: return rule;
  }
}

}  // namespace scoria::ir
