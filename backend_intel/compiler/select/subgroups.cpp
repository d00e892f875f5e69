// Subgroup operations. Lanes look at each other through a copy in the thread bank, where they are all in order.
#include "backend_intel/compiler/select/selection.h"
#include "ir/evaluate.h"

namespace scoria::intel {
namespace {

Arg lanes_where(Selection& s, Arg truth, Condition condition) {
  return s.lanes_in_flag([&] { compare(s, {}, condition, truth, immediate(0)); });
}

Arg is_zero(Selection& s, Arg value, Condition condition = Condition::eq) {
  const Arg result = s.result_for(value);
  compare(s, result, condition, value, immediate(0));
  return result;
}

Arg elect(Selection& s) {
  const Arg lane = s.lane_id();
  const Arg result = s.new_lanes();
  compare(s, result, Condition::eq, lane, s.first_active_lane());
  return result;
}

// The hardware reads the addresses of inactive lanes too, so all are kept within the copy.
Arg shuffle(Selection& s, Arg value, Arg lane) {
  if (value.is_scalar() || lane.is_scalar()) return s.read_lane(value, lane);
  const Arg run = s.in_order_of_lanes(value);
  const Arg offsets = s.new_registers(s.width() / register_dwords);
  s.emit(Opcode::shl, offsets, lane, immediate(2));
  s.emit_unmasked(s.width(), Opcode::and_, offsets, offsets, immediate(4 * (s.width() - 1)));
  const Arg result = s.new_lanes();
  for (uint8_t first = 0; first < s.width(); first += s.half_width()) {
    s.emit_unmasked(s.half_width(), Opcode::add, architecture(arf::a0, Type::uw).strided(1),
                    offsets.at(4 * first).field(Type::uw), run.with(&Arg::mode, Arg::Mode::as_address));
    s.emit(Opcode::mov, result, run.with(&Arg::mode, Arg::Mode::through_a0).strided(Region::address_per_row));
    s.restrict_last(first, s.half_width());
  }
  return result;
}

// Sklansky's scan, in place: in each round, the upper half of each cluster takes in the last lane of the lower.
class Scan {
 public:
  Scan(Selection& selection, const Instr& instr) : s(selection), op_(static_cast<Op>(instr.get(ir::Imm::reduce_op))) {
    // A register of the identity comes first, for an exclusive scan's first lane.
    const unsigned margin = instr.op == Op::exclusive_scan;
    const Arg identity = immediate(ir::reduction_identity(op_, 32));
    const Arg registers = s.new_registers(margin + s.width() / register_dwords);
    if (margin != 0) s.emit_unmasked(register_dwords, Opcode::mov, registers, identity);
    lanes_ = registers.at(margin * register_bytes);
    s.emit_unmasked(s.width(), Opcode::mov, lanes_, identity);
    s.copy(lanes_, s.operand_of(instr, 0));
  }

  Arg run(unsigned cluster) {
    for (unsigned half = 1; half < cluster; half *= 2) {
      const unsigned step = half <= 2 ? s.half_width() : 2 * half;
      for (unsigned start = 0; start < s.width(); start += step) {
        const Arg last_of_lower = lanes_.at(4 * (start + half - 1));
        if (half > 2) combine(half, last_of_lower.at(4), last_of_lower.in({}));
        for (unsigned i = 1; half <= 2 && i <= half; ++i) {
          combine(step / half / 2, last_of_lower.at(4 * i).strided(2 * half), last_of_lower.strided(2 * half));
        }
      }
    }
    return lanes_;
  }

 private:
  void combine(uint8_t lanes, Arg own, Arg earlier) {
    const auto apply = [&](Opcode opcode, Type type, Condition condition = Condition::none) {
      s.emit_unmasked(lanes, opcode, own.as(type), earlier.as(type), own.as(type)).condition = condition;
    };
    switch (op_) {
      case Op::iadd: return apply(Opcode::add, Type::ud);
      case Op::fadd: return apply(Opcode::add, Type::f);
      case Op::fmul: return apply(Opcode::mul, Type::f);
      case Op::imin: return apply(Opcode::sel, Type::d, Condition::lt);
      case Op::imax: return apply(Opcode::sel, Type::d, Condition::ge);
      case Op::umin: return apply(Opcode::sel, Type::ud, Condition::lt);
      case Op::umax: return apply(Opcode::sel, Type::ud, Condition::ge);
      case Op::fmin: return apply(Opcode::sel, Type::f, Condition::lt);
      case Op::fmax: return apply(Opcode::sel, Type::f, Condition::ge);
      case Op::imul: return multiply(lanes, own, earlier);
      default: return apply(logic_opcode(op_), Type::ud);
    }
  }

  void multiply(uint8_t lanes, Arg own, Arg earlier) {
    const Arg high = s.new_registers(divide_up(lanes, register_dwords));
    s.emit_unmasked(lanes, Opcode::mul, high, own, earlier.field(Type::uw, 1));
    s.emit_unmasked(lanes, Opcode::shl, high, high, immediate(16));
    s.emit_unmasked(lanes, Opcode::mul, own, own, earlier.field(Type::uw));
    s.emit_unmasked(lanes, Opcode::add, own, own, high);
  }

  Selection& s;
  const Op op_;
  Arg lanes_;
};

Arg select_scan(Selection& s, const Instr& instr) {
  const unsigned asked = instr.op == Op::reduce ? instr.get(ir::Imm::cluster) : 0;
  const uint8_t cluster = asked != 0 && asked < s.width() ? asked : s.width();
  Arg lanes = Scan(s, instr).run(cluster);
  if (instr.op == Op::reduce && cluster == s.width()) return s.convert(Type::ud, lanes.part(cluster - 1));
  if (instr.op == Op::reduce) lanes = lanes.at(4 * (cluster - 1)).in({cluster, cluster, 0});
  if (instr.op == Op::exclusive_scan) lanes.byte -= 4;
  const Arg result = s.convert(Type::ud, lanes);
  // Sixteen lanes that start in the middle of a register would span three.
  if (instr.op == Op::exclusive_scan) s.last().most_lanes = register_dwords;
  return result;
}

}  // namespace

Arg select_subgroup(Selection& s, const Instr& instr) {
  if (instr.op == Op::elect) return elect(s);
  const Arg value = s.operand_of(instr, 0);
  switch (instr.op) {
    case Op::ballot: return s.define_parts(instr, {lanes_where(s, value, Condition::ne), immediate(0)});
    case Op::vote_any: return is_zero(s, lanes_where(s, value, Condition::ne), Condition::ne);
    case Op::vote_all: return is_zero(s, lanes_where(s, value, Condition::eq));
    case Op::read_first: return s.in_scalar(value);
    case Op::read_lane: return s.read_lane(value, s.in_scalar(s.operand_of(instr, 1)));
    case Op::shuffle: return shuffle(s, value, s.operand_of(instr, 1));
    default: return select_scan(s, instr);
  }
}

}  // namespace scoria::intel
