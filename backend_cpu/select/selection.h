// Instruction selection: the state that its parts share, and the parts.
//
// Code with an effect never runs while no lane is active, so a uniform access needs no mask.
#pragma once

#include <optional>

#include "backend_cpu/plan.h"
#include "backend_cpu/select/values.h"
#include "ir/analysis/likely_strides.h"
#include "ir/analysis/upper_bounds.h"

namespace scoria::cpu {

struct Selection {
  Selection(Program& program, const ir::Shader& source, const ir::Impl& impl, const BatchPlan& batch_plan)
      : shader(source),
        plan(batch_plan),
        uniformity(source, impl, plan.lane_group()),
        upper_bounds(source, impl, plan.lanes()),
        likely_strides(source, impl, uniformity),
        a(program),
        values(a, source, uniformity, plan.slices) {}

  const ir::Shader& shader;
  const BatchPlan plan;
  const ir::Uniformity uniformity;
  const ir::UpperBounds upper_bounds;
  const ir::LikelyStrides likely_strides;
  Assembler a;
  Values values;
  Lanes mask;  // The active lanes. Empty when they are known to be all.
};

// `define(value, component)` for the instruction itself, or for each extract from it.
template <typename Define>
void for_each_component(const ir::Instr& instr, Define define) {
  if (instr.components == 1) return define(instr, 0);
  for (const ir::Use& use : instr.uses()) define(*use.user(), use.user()->get(ir::Imm::component));
}

// Of a frame.
inline uint32_t private_bytes(const ir::Shader& shader, const BatchPlan& plan) {
  return align_up(shader.info.private_size, 4) * plan.lanes();
}

// control_flow.cpp. The impl has been through all of lower/passes.h.
void select_instructions(Program& program, const ir::Shader& shader, const ir::Impl& impl, const BatchPlan& plan);

// scalar_alu.cpp
bool runs_on_scalars(Selection& s, const ir::Instr& alu);
void select_scalar_alu(Selection& s, const ir::Instr& alu);
Comparison scalar_test(Selection& s, const ir::Instr& condition);

// vector_alu.cpp
Slice select_vector_alu(Selection& s, const ir::Instr& alu, uint32_t slice);
// condition ? if_true : if_false
Slice blend(Assembler& a, const Slice& condition, const Slice& if_true, const Slice& if_false, unsigned bits);
// The logic of booleans, which uses and keeps their inverses.
Slice complement(Assembler& a, const Slice& x);
Slice both(Assembler& a, const Slice& x, const Slice& y);

// lane_constants.cpp
std::optional<Slice> fold_lane_constants(Selection& s, const ir::Instr& alu, uint32_t slice);

// conversions.cpp
Slice select_conversion(Selection& s, const ir::Instr& alu, uint32_t slice);

// memory_access.cpp
void select_memory_access(Selection& s, const ir::Instr& access);

// group_accesses.cpp
void select_group_access(Selection& s, const ir::Instr& access);
// Most extracts are defined along with their load, and need no code here.
void select_extract(Selection& s, const ir::Instr& extract);

// host_calls.cpp
void select_call_data(Selection& s, const ir::Instr& instr);
void select_host_call(Selection& s, const ir::Instr& call);

// subgroup.cpp
void select_subgroup_operation(Selection& s, const ir::Instr& instr);
// If the uniform `branch` asks whether a ballot is empty, branches by a test of the vectors and returns true.
bool branch_on_ballot(Selection& s, const ir::Instr& branch, BlockId if_true, BlockId if_false);

}  // namespace scoria::cpu
