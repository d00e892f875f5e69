// Arithmetic on nothing but the lane's index and constants is done while compiling, and leaves a constant vector.
#include "backend_cpu/select/selection.h"
#include "ir/evaluate.h"

namespace scoria::cpu {

std::optional<Slice> fold_lane_constants(Selection& s, const ir::Instr& alu, uint32_t slice) {
  if (alu.bits > 32 || alu.has(ir::trait::inexact)) return std::nullopt;
  for (const ir::Use& use : alu.operands) {
    if (use.def()->bits > 32 || !s.values.is_constant(*use.def(), slice)) return std::nullopt;
  }
  std::array<VectorConstant, 3> operands = {};
  for (const ir::Use& use : alu.operands) {
    operands[use.index()] = s.a.lanes_of(s.values.lanes(*use.def())[slice].low);
    for (uint32_t& lane : operands[use.index()]) lane &= bit_mask(use.def()->bits);
  }
  VectorConstant result;
  for (uint32_t lane = 0; lane < slice_lanes; ++lane) {
    const uint64_t value =
        ir::evaluate(alu.op, alu.bits, alu.operand(0)->bits, operands[0][lane], operands[1][lane], operands[2][lane]);
    result[lane] = alu.bits == 1 ? value * UINT32_MAX : value;
  }
  return Slice{s.a.constant(result)};
}

}  // namespace scoria::cpu
