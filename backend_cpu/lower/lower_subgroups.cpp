// A batch is one subgroup here, and vector arithmetic runs in its inactive lanes too. So a reduction gives those
// lanes the identity, and combines neighbours at distances 1, 2, 4 and so on.
#include "backend_cpu/lower/passes.h"
#include "ir/evaluate.h"
#include "ir/passes/rewrite.h"

namespace scoria::cpu {
namespace {

using namespace ir;

// A move between lanes, made in halves if the value has 64 bits.
template <typename Move>
Value move_words(Builder& b, Value value, Move move) {
  if (value->bits != 64) return move(value);
  Value low = move(b.unpack_low(value));
  return b.pack_64(low, move(b.unpack_high(value)));
}

Value swap_lanes(Builder& b, Value value, uint32_t distance) {
  return move_words(b, value, [&](Value word) { return b.emit(Op::swap_lanes, word->bits, {word}, {distance}); });
}

Value lower_reduction(Builder& b, const Instr& instr) {
  const auto op = static_cast<Op>(instr.get(Imm::reduce_op));
  const uint32_t subgroup_size = b.shader().info.subgroup_size;
  const uint32_t cluster = instr.op == Op::reduce ? instr.get(Imm::cluster) : 0;
  b.exact = true;
  Value identity = b.constant(instr.bits, reduction_identity(op, instr.bits));
  Value own = instr.operand(0);
  // SPIR-V's minimum and maximum pass over NaNs.
  if (op == Op::fmin || op == Op::fmax) own = b.select(b.feq(own, own), own, identity);

  Value total = b.emit(Op::set_inactive, instr.bits, {own, identity});
  Value prefix = instr.op == Op::exclusive_scan ? identity : total;
  for (uint32_t distance = 1; distance < std::min(cluster ? cluster : subgroup_size, subgroup_size); distance *= 2) {
    Value other = swap_lanes(b, total, distance);
    if (instr.op != Op::reduce) {
      Value is_first = b.ieq(b.iand(b.system_value(SystemValue::lane_index), b.u32(distance)), b.u32(0));
      prefix = b.select(is_first, prefix, b.alu(op, other, prefix));
    }
    total = b.alu(op, total, other);
  }
  if (instr.op != Op::reduce) return prefix;
  return cluster == 0 ? b.emit(Op::read_lane, instr.bits, {total, b.u32(0)}) : total;
}

Value any_lane(Builder& b, Value condition) { return b.ine(b.emit(Op::ballot, 64, {condition}), b.constant(64, 0)); }

}  // namespace

bool lower_subgroups(Shader& shader, Impl& impl) {
  return replace_each(shader, impl, [](Builder& b, Instr& instr) -> Value {
    switch (instr.op) {
      case Op::elect: {
        Value lane = b.system_value(SystemValue::lane_index);
        return b.ieq(lane, b.emit(Op::read_first, 32, {lane}));
      }
      case Op::vote_any: return any_lane(b, instr.operand(0));
      case Op::vote_all: return b.inot(any_lane(b, b.inot(instr.operand(0))));
      case Op::reduce:
      case Op::inclusive_scan:
      case Op::exclusive_scan: return lower_reduction(b, instr);
      case Op::shuffle:
        if (instr.bits != 64) return nullptr;
        return move_words(b, instr.operand(0), [&](Value word) {
          return b.emit(Op::shuffle, 32, {word, instr.operand(1)});
        });
      default: return nullptr;
    }
  });
}

}  // namespace scoria::cpu
