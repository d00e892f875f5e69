// The operations that look across the active lanes of a subgroup.
#include "ir/evaluate.h"
#include "ir/interpreter/subgroup.h"
#include "support/error.h"

namespace scoria::ir::interpreter {

LaneSet Subgroup::true_lanes(const Instr* condition) {
  const uint64_t* truths = registers_.of(condition);
  LaneSet lanes;
  for (const unsigned lane : active_) lanes.bits |= truths[lane] << lane;
  return lanes;
}

// Reduces the operand over those of `lanes` that are active, from the lowest up.
uint64_t Subgroup::combine(const Instr& instr, uint64_t lanes) {
  const auto op = static_cast<Op>(instr.get(Imm::reduce_op));
  LaneSet rest = {lanes & active_.bits};
  if (rest.empty()) return reduction_identity(op, instr.bits);
  const uint64_t* values = registers_.of(instr.operand(0));
  uint64_t total = values[rest.first()];
  ++rest;
  for (const unsigned lane : rest) total = evaluate(op, instr.bits, instr.bits, total, values[lane]);
  return total;
}

uint64_t Subgroup::cross_lane_result(const Instr& instr, unsigned lane) {
  switch (instr.op) {
    case Op::elect: return lane == active_.first();
    case Op::ballot: return true_lanes(instr.operand(0)).bits;
    case Op::vote_any: return !true_lanes(instr.operand(0)).empty();
    case Op::vote_all: return true_lanes(instr.operand(0)) == active_;
    case Op::read_first: return operand(instr, 0, active_.first());
    case Op::read_lane:
    case Op::shuffle: {
      const uint64_t source = operand(instr, 1, instr.op == Op::shuffle ? lane : active_.first());
      return active_.contains(source) ? operand(instr, 0, source) : poison & bit_mask(instr.bits);
    }
    case Op::reduce: {
      const uint32_t cluster = instr.get(Imm::cluster) ? instr.get(Imm::cluster) : max_lanes;
      return combine(instr, bit_mask(cluster) << (lane - lane % cluster));
    }
    case Op::inclusive_scan: return combine(instr, bit_mask(lane + 1));
    case Op::exclusive_scan: return combine(instr, bit_mask(lane));
    default: fail(ErrorKind::unsupported, "the interpreter cannot run {}", info(instr.op).name);
  }
}

}  // namespace scoria::ir::interpreter
