#include "ir/analysis/shape_rules.h"

#include <algorithm>
#include <bit>

namespace scoria::ir {
namespace {

using Kind = Shape::Kind;

uint8_t cap_zeros(int zeros) { return std::clamp(zeros, 0, 32); }

// Forgets how the registers relate.
Shape per_register(Shape shape) {
  if (shape.kind != Kind::affine) return shape;
  return {Kind::register_affine,
          cap_zeros(std::min<int>(shape.trailing_zeros, std::countr_zero(shape.register_stride))), shape.lane_stride};
}

Shape sum(Shape a, Shape b) {
  if (a.is_varying() || b.is_varying()) return varying_shape;
  if (a.kind != b.kind) {
    a = per_register(a);
    b = per_register(b);
  }
  return {a.kind, std::min(a.trailing_zeros, b.trailing_zeros), a.lane_stride + b.lane_stride,
          a.register_stride + b.register_stride};
}

Shape scaled(Shape a, uint32_t factor) {
  if (a.is_varying()) return a;
  return {a.kind, cap_zeros(a.trailing_zeros + std::countr_zero(factor)), a.lane_stride * factor,
          a.register_stride * factor};
}

// The bits that count up by `stride` over `count` steps without a carry, or 0 if that is not known to be so.
uint32_t counter_bits(uint32_t stride, uint32_t count, unsigned trailing_zeros) {
  const uint64_t end = uint64_t{stride} * count;
  return std::has_single_bit(stride) && end <= uint64_t{1} << trailing_zeros ? end - stride : 0;
}

// The shape of (a & mask) >> shift. An aligned counter survives if it is kept whole, or dropped whole.
Shape bit_field(Shape a, uint32_t mask, unsigned shift, LaneGroup group) {
  const auto whole = [&](uint32_t bits) { return bits != 0 && ((bits & mask) == bits || (bits & mask) == 0); };
  const Shape each = per_register(a);
  const uint32_t lane_bits = counter_bits(a.lane_stride, group.register_lanes, each.trailing_zeros);
  if (a.is_varying() || (a.lane_stride != 0 && !whole(lane_bits))) return varying_shape;

  const bool registers_stay_related =
      a.kind == Kind::affine &&
      (a.register_stride == 0 || whole(counter_bits(a.register_stride, group.registers, a.trailing_zeros)));
  const Shape& from = registers_stay_related ? a : each;
  return {from.kind, cap_zeros(std::max<int>(from.trailing_zeros, std::countr_zero(mask)) - static_cast<int>(shift)),
          (from.lane_stride & mask) >> shift, (from.register_stride & mask) >> shift};
}

// An operation that is not linear: its result is the same wherever all its operands are.
Shape general_shape(const Instr& instr, const Uniformity& known) {
  bool uniform = true;
  for (const Use& use : instr.operands) {
    const Shape shape = known.shape(*use.def());
    if (shape.is_varying() || shape.lane_stride != 0) return varying_shape;
    uniform &= shape.is_uniform();
  }
  if (uniform) return uniform_shape;
  const Signature signature = info(instr.op).signature;
  const bool integer =
      signature == Signature::integer || signature == Signature::logic || signature == Signature::shift;
  return integer && instr.bits == 32 ? Shape{Kind::register_affine} : varying_shape;
}

Shape integer_shape(const Instr& instr, const Uniformity& known, LaneGroup group) {
  const auto shape = [&](size_t index) { return known.shape(*instr.operand(index)); };
  if (instr.operands.size() == 2 && instr.operand(1)->is_constant()) {
    const auto constant = static_cast<uint32_t>(instr.operand(1)->literal());
    switch (instr.op) {
      case Op::imul: return scaled(shape(0), constant);
      case Op::ishl: return scaled(shape(0), 1U << constant % 32);
      case Op::iand: return bit_field(shape(0), constant, 0, group);
      case Op::ushr: return bit_field(shape(0), ~0U << constant % 32, constant % 32, group);
      default: break;
    }
  }
  switch (instr.op) {
    case Op::iadd: return sum(shape(0), shape(1));
    case Op::isub: return sum(shape(0), scaled(shape(1), -1));
    case Op::ineg: return scaled(shape(0), -1);
    case Op::select: return shape(0).is_uniform() ? join(shape(1), shape(2)) : varying_shape;
    case Op::imul: {
      Shape product = general_shape(instr, known);
      if (product.is_varying()) return product;
      product.trailing_zeros = cap_zeros(per_register(shape(0)).trailing_zeros + per_register(shape(1)).trailing_zeros);
      return product;
    }
    default: return general_shape(instr, known);
  }
}

Shape system_value_shape(SystemValue which, LaneGroup group) {
  switch (which) {
    case SystemValue::lane_index: return {Kind::affine, 32, 1, group.register_lanes};
    case SystemValue::workgroup_id:
    case SystemValue::workgroup_id_zero_based:
    case SystemValue::base_workgroup:
    case SystemValue::num_workgroups:
    case SystemValue::base_vertex:
    case SystemValue::base_instance:
    case SystemValue::draw_index:
    case SystemValue::patch_vertices:
    case SystemValue::invocation_id:  // Lanes are primitives or patches, whose invocations run one after another.
    case SystemValue::view_index: return uniform_shape;
    // Quads of several primitives run side by side, so even what is fixed for a primitive varies.
    default: return varying_shape;
  }
}

Shape shape_across_registers(const Instr& instr, const Uniformity& known, LaneGroup group) {
  if (is_alu(instr.op)) return instr.bits == 32 ? integer_shape(instr, known, group) : general_shape(instr, known);
  if (instr.is_load()) {
    const bool per_lane =
        instr.space() == Space::private_ || instr.space() == Space::input || instr.space() == Space::output;
    return per_lane ? varying_shape : general_shape(instr, known);
  }
  switch (instr.op) {
    case Op::system_value: return system_value_shape(instr.system_value(), group);
    case Op::load_input:
    case Op::load_vertex_input:
    case Op::load_interpolated: return varying_shape;
    case Op::ballot:
    case Op::vote_any:
    case Op::vote_all:
    case Op::read_first:
    case Op::read_lane: return uniform_shape;
    case Op::reduce: return instr.get(Imm::cluster) == 0 ? uniform_shape : varying_shape;
    default: return instr.has(trait::pure) ? general_shape(instr, known) : varying_shape;
  }
}

}  // namespace

Shape join(Shape a, Shape b) {
  if (a.kind == Kind::unreached) return b;
  if (b.kind == Kind::unreached) return a;
  if (a.is_varying() || b.is_varying() || a.lane_stride != b.lane_stride) return varying_shape;
  if (a.kind != b.kind || a.register_stride != b.register_stride) {
    a = per_register(a);
    b = per_register(b);
  }
  a.trailing_zeros = std::min(a.trailing_zeros, b.trailing_zeros);
  return a;
}

Shape result_shape(const Instr& instr, const Uniformity& known, LaneGroup group) {
  Shape shape = shape_across_registers(instr, known, group);
  if (group.registers == 1 && !shape.is_varying()) {
    shape.kind = Kind::affine;
    shape.register_stride = 0;
  }
  return shape;
}

}  // namespace scoria::ir
