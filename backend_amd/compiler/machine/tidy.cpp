// What can be improved only once registers are known.
#include <algorithm>

#include "backend_amd/compiler/machine/passes.h"

namespace scoria::amd {
namespace {

// Running this many instructions with no lanes is cheaper than a branch round them.
constexpr size_t longest_unskipped = 4;

// The opcode that gives the same with its first two sources exchanged.
std::optional<Opcode> exchanged(Opcode opcode) {
  using enum Opcode;
  switch (opcode) {
    case v_sub_f32: return v_subrev_f32;
    case v_sub_nc_u32: return v_subrev_nc_u32;
    case v_add_f32:
    case v_mul_f32:
    case v_fma_f32:
    case v_min_f32:
    case v_max_f32:
    case v_add_nc_u32:
    case v_mul_u32_u24:
    case v_min_i32:
    case v_max_i32:
    case v_min_u32:
    case v_max_u32:
    case v_and_b32:
    case v_or_b32:
    case v_xor_b32: return opcode;
    default: return std::nullopt;
  }
}

// A short encoding has no modifiers, and a VGPR as its second source.
void shorten(Inst& inst) {
  if (inst.neg != 0 || inst.abs != 0 || inst.clamp || inst.dpp.kind != Dpp::Kind::none) return;
  if (const auto other = exchanged(inst.opcode); other && !inst.src[1].is_vgpr()) {
    inst.opcode = *other;
    std::swap(inst.src[0], inst.src[1]);
  }
  if (inst.opcode == Opcode::v_fma_f32 && inst.src[1].is_vgpr() && inst.src[2] == inst.dst) {
    inst.opcode = Opcode::v_fmac_f32;
    inst.src[2] = {};
  }
}

Opcode opposite(Opcode branch) {
  using enum Opcode;
  return branch == s_cbranch_scc0 ? s_cbranch_scc1 : branch == s_cbranch_scc1 ? s_cbranch_scc0 : s_cbranch_execnz;
}

// Reading a lane when there is none would give a scalar register garbage.
bool is_harmless_with_no_lanes(const Inst& inst) {
  const OpcodeInfo& facts = info(inst.opcode);
  return inst.is_real() && (facts.is_valu() || (facts.is_salu() && facts.format < Format::sopk)) &&
         inst.opcode != Opcode::v_readfirstlane_b32 && !inst.writes_exec();
}

// Whether the instructions start with that label, among others.
bool starts_at(std::span<const Inst> rest, Label label) {
  for (const Inst& inst : rest) {
    if (inst.is_real()) break;
    if (inst.label == label) return true;
  }
  return false;
}

void remove_unnamed_labels(MachineProgram& program) {
  std::vector<uint8_t> named(program.label_count);
  for (const Inst& inst : program.insts) {
    if (inst.has(trait::branches)) named[inst.label] = 1;
  }
  std::erase_if(program.insts, [&](const Inst& inst) { return !inst.is_real() && !named[inst.label]; });
}

// It works backwards, so that it sees what follows a branch as that will be.
void simplify_branches(std::vector<Inst>& insts) {
  auto kept = insts.end();
  for (auto at = insts.end(); at != insts.begin();) {
    Inst inst = *--at;
    if (inst.has(trait::branches)) {
      const std::span<const Inst> rest(kept, insts.end());
      size_t passed = 0;
      while (inst.opcode == Opcode::s_cbranch_execz && passed < longest_unskipped &&
             is_harmless_with_no_lanes(rest[passed])) {
        ++passed;
      }
      if (starts_at(rest.subspan(passed), inst.label)) continue;
      if (inst.opcode != Opcode::s_branch && inst.opcode != Opcode::s_cbranch_execnz && !rest.empty() &&
          rest[0].opcode == Opcode::s_branch && starts_at(rest.subspan(1), inst.label)) {
        kept->opcode = opposite(inst.opcode);
        continue;
      }
    } else if (inst.dst == exec && inst.is_move() && kept->opcode == Opcode::s_endpgm) {
      continue;
    }
    *--kept = inst;
  }
  insts.erase(insts.begin(), kept);
}

}  // namespace

void tidy(MachineProgram& program) {
  std::erase_if(program.insts, [](const Inst& inst) {
    return inst.is_real() ? inst.is_move() && inst.dst == inst.src[0] : inst.kind != Inst::Kind::label;
  });
  for (Inst& inst : program.insts) shorten(inst);
  for (int round = 0; round < 2 && program.label_count != 0; ++round) {
    simplify_branches(program.insts);
    remove_unnamed_labels(program);
  }
}

}  // namespace scoria::amd
