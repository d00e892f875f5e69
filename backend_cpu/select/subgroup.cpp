// The subgroup operations that lower_subgroups leaves. The batch is exactly one subgroup.
#include "backend_cpu/select/lane_loop.h"
#include "support/error.h"

namespace scoria::cpu {
namespace {

using ir::Instr;
using ir::Op;

Reg ballot(Selection& s, const Instr& condition) {
  const Lanes set = s.values.lanes(condition);
  if (s.mask.empty()) return lane_bits(s, set);
  const Lanes active = s.values.new_lanes(s.plan.slices);
  for (uint32_t slice = 0; slice < s.plan.slices; ++slice) active[slice] = both(s.a, s.mask[slice], set[slice]);
  return lane_bits(s, active);
}

Scalar read_one_lane(Selection& s, const Instr& instr) {
  Reg lane = s.a.scalar(X86::tzcnt, 8, lane_bits(s, s.mask));
  if (instr.op == Op::read_lane) {
    // The index is the same in all active lanes, though the analysis may not have seen that.
    const Reg index = s.a.scalar_reg(StagedValue(s, *instr.operand(1), 1).read(s, lane));
    lane = s.a.scalar(X86::and_, 4, index, Operand::immediate(static_cast<int32_t>(s.plan.lanes() - 1)));
  }
  return StagedValue(s, *instr.operand(0), 1).read(s, lane);
}

void shuffle(Selection& s, const Instr& instr, Lanes result) {
  Assembler& a = s.a;
  const Lanes indices = s.values.lanes(*instr.operand(1));
  if (s.plan.slices == 1) {
    result[0] = {a.vector(X86::vpermd, indices[0].low, s.values.lanes(*instr.operand(0))[0].low)};
    return;
  }
  write_lane_table(s, *instr.operand(0), 1);
  for (uint32_t slice = 0; slice < s.plan.slices; ++slice) {
    const Reg lanes = a.vector(X86::vpand, indices[slice].low, a.splat(s.plan.lanes() - 1));
    a.store(X86::store_vector, lane_table(0), a.vector(X86::vpslld, lanes, 2));
    result[slice] = load_lanes(a, {.first = lane_table(1), .gathered = true}, 32, 1)[0];
  }
}

Slice swap_lanes(Assembler& a, Lanes from, uint32_t slice, uint32_t distance) {
  switch (distance) {
    case 1: return {a.vector(X86::vpshufd, from[slice].low, 0xb1)};
    case 2: return {a.vector(X86::vpshufd, from[slice].low, 0x4e)};
    case 4: return {a.vector(X86::vpermq, from[slice].low, 0x4e)};
    default: return from[slice ^ distance / slice_lanes];
  }
}

}  // namespace

void select_subgroup_operation(Selection& s, const Instr& instr) {
  if (s.uniformity.is_uniform(instr)) {
    const Scalar value = instr.op == Op::ballot ? Scalar{ballot(s, *instr.operand(0))} : read_one_lane(s, instr);
    s.values.define_scalars(instr)[0] = value;
    return;
  }
  const Lanes result = s.values.define_lanes(instr);
  if (instr.op == Op::shuffle) return shuffle(s, instr, result);
  const Lanes from = s.values.lanes(*instr.operand(0));
  for (uint32_t slice = 0; slice < s.plan.slices; ++slice) {
    if (instr.op == Op::swap_lanes) {
      result[slice] = swap_lanes(s.a, from, slice, instr.get(ir::Imm::index));
    } else if (instr.op == Op::set_inactive) {
      const Slice other = s.values.lanes(*instr.operand(1))[slice];
      result[slice] = s.mask.empty() ? from[slice] : blend(s.a, s.mask[slice], from[slice], other, instr.bits);
    } else {
      fail(ErrorKind::internal, "no x86 code for {}", info(instr.op).name);
    }
  }
}

}  // namespace scoria::cpu
