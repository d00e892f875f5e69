// The subgroup operations that lower_subgroups leaves. The batch is exactly one subgroup.
#include "backend_cpu/select/lane_loop.h"
#include "support/error.h"

namespace scoria::cpu {
namespace {

using ir::Instr;
using ir::Op;

Lanes active_and_set(Selection& s, const Instr& condition) {
  const Lanes set = s.values.lanes(condition);
  if (s.mask.empty()) return set;
  const Lanes active = s.values.new_lanes(s.plan.slices);
  for (uint32_t slice = 0; slice < s.plan.slices; ++slice) active[slice] = both(s.a, s.mask[slice], set[slice]);
  return active;
}

Scalar read_one_lane(Selection& s, const Instr& instr) {
  if (instr.op == Op::read_first && s.mask.empty()) {
    const Reg lanes = s.a.vector_reg(s.values.lanes(*instr.operand(0))[0].low);
    return {s.a.scalar(X86::to_scalar, scalar_bytes(instr), lanes, {})};
  }
  Reg lane = s.a.scalar(X86::tzcnt, 8, lane_bits(s, s.mask));
  if (instr.op == Op::read_lane) {
    // The index is the same in all active lanes, though the analysis may not have seen that.
    const Reg index = s.a.scalar_reg(StagedValue(s, *instr.operand(1), 1).read(s, lane));
    lane = s.a.scalar(X86::and_, 4, index, Operand::immediate(static_cast<int32_t>(s.plan.lanes() - 1)));
  }
  return StagedValue(s, *instr.operand(0), 1).read(s, lane);
}

// The immediate of a vpshufd, if the lanes of each quad of the slice read from that quad in one constant pattern.
std::optional<int32_t> quad_pattern(Selection& s, const Instr& index, uint32_t slice) {
  if (!s.values.is_constant(index, slice)) return std::nullopt;
  const VectorConstant sources = s.a.lanes_of(s.values.lanes(index)[slice].low);
  int32_t pattern = 0;
  for (uint32_t lane = 0; lane < 4; ++lane) {
    const uint32_t place = sources[lane] - slice * slice_lanes;
    if (place >= 4 || sources[lane + 4] != sources[lane] + 4) return std::nullopt;
    pattern |= static_cast<int32_t>(place << 2 * lane);
  }
  return pattern;
}

bool shuffle_in_quads(Selection& s, const Instr& instr, Lanes result) {
  for (uint32_t slice = 0; slice < s.plan.slices; ++slice) {
    const std::optional<int32_t> pattern = quad_pattern(s, *instr.operand(1), slice);
    if (!pattern) return false;
    result[slice] = {s.a.vector(X86::vpshufd, s.values.lanes(*instr.operand(0))[slice].low, *pattern)};
  }
  return true;
}

void shuffle(Selection& s, const Instr& instr, Lanes result) {
  if (shuffle_in_quads(s, instr, result)) return;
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

bool branch_on_ballot(Selection& s, const Instr& branch, BlockId if_true, BlockId if_false) {
  const Instr& test = *branch.operand(0);
  if ((test.op != Op::ieq && test.op != Op::ine) || !test.operand(1)->is_constant(0)) return false;
  const Instr& ballot = *test.operand(0);
  if (ballot.op != Op::ballot) return false;
  // With only arithmetic between them, the two have one mask.
  const Instr* before = branch.prev;
  while (before && is_alu(before->op)) before = before->prev;
  if (before != &ballot) return false;

  const Lanes set = active_and_set(s, *ballot.operand(0));
  Operand any = set[0].low;
  for (uint32_t slice = 1; slice < set.size(); ++slice) any = s.a.vector(X86::vpor, any, set[slice].low);
  const Reg lanes = s.a.vector_reg(any);
  if (test.op == Op::ieq) std::swap(if_true, if_false);
  s.a.branch_any(lanes, lanes, if_true, if_false);
  return true;
}

void select_subgroup_operation(Selection& s, const Instr& instr) {
  if (s.uniformity.is_uniform(instr)) {
    const Scalar value =
        instr.op == Op::ballot ? Scalar{lane_bits(s, active_and_set(s, *instr.operand(0)))} : read_one_lane(s, instr);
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
