// The hazards of parameter loads, and those of wave64. At a label it assumes the worst of what came before.
// v_permlane never follows v_cmpx, since selection puts a v_cndmask or a move before each.
#include <algorithm>
#include <bitset>

#include "backend_amd/compiler/machine/passes.h"
#include "backend_amd/isa/registers.h"

namespace scoria::amd {
namespace {

// `visit(index)`, for each register of that bank.
template <typename Visit>
void for_each_register(const RegisterList& list, Bank bank, Visit&& visit) {
  for (const RegisterRange range : list) {
    if (range.is_vgpr() != (bank == Bank::vector)) continue;
    for (uint32_t i = 0; i < range.count; ++i) visit((range.first + i) % Operand::first_vgpr);
  }
}

// lds_param_load does not wait for earlier users of its result's register.
void protect_parameter_loads(MachineProgram& program) {
  constexpr uint32_t no_wait = 15;
  // Times count vector ALU instructions.
  uint32_t now = no_wait + 1;
  uint32_t last_label = 0;
  uint32_t last_transcendental = 0;
  std::array<uint32_t, max_vgprs> last_use = {};
  std::bitset<max_vgprs> used_by_memory;

  const uint32_t wave_size = program.parameters.wave_size;
  const size_t size = program.insts.size();
  const std::vector<Inst> insts = std::exchange(program.insts, {});
  program.insts.reserve(size);
  for (Inst inst : insts) {
    const OpcodeInfo& facts = info(inst.opcode);
    const auto each_vgpr = [&](auto visit) {
      for_each_register(registers_read(inst, wave_size), Bank::vector, visit);
      for_each_register(registers_written(inst, wave_size), Bank::vector, visit);
    };
    if (!inst.is_real()) {
      last_label = last_transcendental = now;
      used_by_memory.set();
    } else if (facts.is_valu()) {
      ++now;
      each_vgpr([&](uint32_t index) { last_use[index] = now; });
      if (facts.has(trait::transcendental)) last_transcendental = now;
      used_by_memory.reset();
    } else if (facts.is_vmem() || facts.format == Format::ds) {
      each_vgpr([&](uint32_t index) { used_by_memory.set(index); });
    } else if (inst.opcode == Opcode::lds_param_load) {
      const uint32_t used = std::max(last_use[inst.dst.index()], last_label);
      inst.wait = now - used >= no_wait ? no_wait : last_transcendental >= used ? 0 : now - used;
      if (used_by_memory[inst.dst.index()]) {
        program.insts.push_back(make_inst(Opcode::s_waitcnt_depctr, depctr::vm_vsrc));
        used_by_memory.reset();
      }
    }
    program.insts.push_back(inst);
  }
}

Operand mask_source(const Inst& inst) {
  if (!info(inst.opcode).is_valu()) return {};
  return inst.has(trait::reads_vcc) ? vcc : info(inst.opcode).src[2] == Type::mask ? inst.src[2] : Operand{};
}

// A wave64 instruction runs in two halves. The second may see a mask that was overwritten meanwhile, or forward a
// result from before a change of exec.
void protect_wave64(MachineProgram& program) {
  constexpr uint32_t forwarding_reach = 8;  // The vector instructions after a change of exec that are at risk.
  using Masks = std::bitset<Operand::first_constant>;
  const auto note_mask = [](Masks& masks, const Inst& inst) {
    if (const Operand mask = mask_source(inst); mask.is_scalar()) masks.set(mask.code).set(mask.code + 1);
  };
  Masks all_masks;
  for (const Inst& inst : program.insts) note_mask(all_masks, inst);

  Masks masks_in_use;
  uint32_t at_risk = 0;
  for (const Inst& inst : std::exchange(program.insts, {})) {
    const OpcodeInfo& facts = info(inst.opcode);
    bool overwrites_mask = false;
    if (!inst.is_real()) {
      masks_in_use = all_masks;
      at_risk = forwarding_reach;
    } else if (facts.is_valu()) {
      uint32_t vgprs_read = 0;
      if (at_risk != 0) for_each_register(registers_read(inst, 64), Bank::vector, [&](uint32_t) { ++vgprs_read; });
      if (vgprs_read >= 2) program.insts.push_back(make_inst(Opcode::s_waitcnt_depctr, depctr::va_vdst));
      at_risk = vgprs_read >= 2 || at_risk == 0 ? 0 : at_risk - 1;
      note_mask(masks_in_use, inst);
    } else if (facts.is_salu()) {
      if (inst.writes_exec()) at_risk = forwarding_reach;
      for_each_register(registers_written(inst, 64), Bank::scalar, [&](uint32_t index) {
        overwrites_mask |= masks_in_use[index];
        masks_in_use.reset(index);
      });
    }
    program.insts.push_back(inst);
    if (overwrites_mask) program.insts.push_back(make_inst(Opcode::s_waitcnt_depctr, depctr::sa_sdst));
  }
}

}  // namespace

void avoid_hazards(MachineProgram& program) {
  if (program.parameters.stage == HardwareStage::pixel) protect_parameter_loads(program);
  if (program.parameters.wave_size == 64) protect_wave64(program);
}

}  // namespace scoria::amd
