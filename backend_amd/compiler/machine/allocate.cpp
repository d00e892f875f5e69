// Describes each bank of registers to codegen/'s allocator, and writes the code for what it spills.
#include <algorithm>

#include "backend_amd/compiler/machine/passes.h"
#include "support/bits.h"

namespace scoria::amd {
namespace {

using codegen::TupleAllocation;

// What one instruction may name, with room for alignment.
constexpr uint32_t scalar_spill_reserve = 24;
constexpr uint32_t vector_spill_reserve = 16;
constexpr uint32_t largest_scratch_offset = 4095;

void trace_flow(codegen::RegisterTrace& trace, const Inst& inst, Bank bank) {
  const bool is_for_lanes = inst.kind == Inst::Kind::lanes_branch || inst.kind == Inst::Kind::lanes_jump;
  if (bank == Bank::scalar ? is_for_lanes : inst.wave_only) return;
  if (inst.kind == Inst::Kind::lanes_jump || inst.opcode == Opcode::s_branch) return trace.jump(inst.label);
  if (is_for_lanes || inst.has(trait::branches)) trace.branch(inst.label);
}

codegen::RegisterTrace trace_bank(const MachineProgram& program, Bank bank) {
  codegen::RegisterTrace trace(program.label_count);
  for (const Inst& inst : program.insts) {
    if (inst.kind == Inst::Kind::label) trace.label(inst.label);
    for_each_read(inst, [&](Operand operand) {
      const VirtualRun run = VirtualRun::of(operand);
      for (uint32_t i = 0; run.bank == bank && i < run.size; ++i) trace.read(run.first + i);
    });
    for_each_write(inst, [&](Operand operand) {
      const VirtualRun run = VirtualRun::of(operand);
      for (uint32_t i = 0; run.bank == bank && i < run.size; ++i) {
        trace.write(run.first + i, inst.is_copy() ? VirtualRun::of(inst.src[0]).first + i : codegen::no_register);
      }
    });
    trace.next();
    trace_flow(trace, inst, bank);
  }
  return trace;
}

// Gives each instruction short-lived registers for its spilled operands.
class Spiller {
 public:
  Spiller(MachineProgram& program, Bank bank, const TupleAllocation& allocation, SpillCounts& counts)
      : program_(program), bank_(bank), allocation_(allocation), counts_(counts) {
    if (bank == Bank::vector) {
      scratch_base_ = program.parameters.scratch_bytes;
      program.parameters.scratch_bytes += 4 * allocation.slots;
      return;
    }
    first_holder_ = program.register_count(Bank::vector);
    for (uint32_t i = 0; i < divide_up(allocation.slots, program.parameters.wave_size); ++i) {
      unspillable(Bank::vector, 1);
      program.tuples_of(Bank::vector).back().lanes = codegen::Lanes::all_always;
    }
  }

  void run() {
    for (const Inst& inst : std::exchange(program_.insts, {})) {
      location_ = inst.location;
      if (!inst.is_copy() || !(is_spilled(inst.dst) || is_spilled(inst.src[0]))) {
        rewrite(inst);
      } else if (!is_spilled(inst.dst)) {
        transfer(VirtualRun::of(inst.dst), slot_of(inst.src[0]), false);
      } else if (!is_spilled(inst.src[0])) {
        transfer(VirtualRun::of(inst.src[0]), slot_of(inst.dst), true);
      } else if (slot_of(inst.dst) != slot_of(inst.src[0])) {
        const VirtualRun between = unspillable(bank_, VirtualRun::of(inst.dst).size);
        transfer(between, slot_of(inst.src[0]), false);
        transfer(between, slot_of(inst.dst), true);
      }
    }
  }

 private:
  struct StandIn {
    uint32_t slot = 0;
    VirtualRun run;
  };

  bool is_spilled(Operand operand) const {
    const VirtualRun run = VirtualRun::of(operand);
    return run.bank == bank_ && run.first < allocation_.places.size() && allocation_.places[run.first].spilled;
  }
  uint32_t slot_of(Operand operand) const { return allocation_.places[VirtualRun::of(operand).first].number; }

  VirtualRun unspillable(Bank bank, uint32_t size) {
    const VirtualRun run = program_.new_tuple(bank, size);
    program_.tuples_of(bank).back().spillable = false;
    return run;
  }

  void rewrite(Inst inst) {
    std::vector<StandIn> loaded;
    std::vector<StandIn> stored;
    // An atomic's result shares its data's registers, so a result takes a source's stand-in if it can.
    const auto stand_in = [&](Operand operand, bool is_read) {
      const uint32_t slot = slot_of(operand);
      const uint32_t size = VirtualRun::of(operand).size;
      for (const StandIn& known : loaded) {
        if (known.slot == slot && known.run.size >= size) return VirtualRun{bank_, known.run.first, size};
      }
      const VirtualRun run = unspillable(bank_, size);
      if (is_read) {
        transfer(run, slot, false);
        loaded.push_back({slot, run});
      }
      return run;
    };
    for (Operand& source : inst.src) {
      if (VirtualRun::is(source) && is_spilled(source)) source = stand_in(source, true).operand();
    }
    for_each_write(inst, [&](Operand& operand) {
      if (!is_spilled(operand)) return;
      stored.push_back({slot_of(operand), stand_in(operand, inst.keeps_dst)});
      operand = stored.back().run.operand();
    });
    program_.insts.push_back(inst);
    if (inst.kind == Inst::Kind::undefined) return;
    for (const StandIn& result : stored) transfer(result.run, result.slot, true);
  }

  void transfer(VirtualRun run, uint32_t slot, bool stores) {
    const uint32_t step = bank_ == Bank::scalar ? 1 : 4;
    for (uint32_t i = 0; i < run.size; i += step) {
      const VirtualRun part = {bank_, run.first + i, std::min(step, run.size - i)};
      add(bank_ == Bank::scalar ? lane_transfer(part, slot + i, stores) : scratch_transfer(part, slot + i, stores));
      ++(stores ? counts_.spills : counts_.reloads);
    }
  }

  Inst lane_transfer(VirtualRun run, uint32_t slot, bool stores) const {
    const uint32_t lanes = program_.parameters.wave_size;
    const Operand holder = VirtualRun{Bank::vector, first_holder_ + slot / lanes}.operand();
    Inst inst = make_inst(stores ? Opcode::v_writelane_b32 : Opcode::v_readlane_b32);
    inst.dst = stores ? holder : run.operand();
    inst.src = {stores ? run.operand() : holder, constant32(slot % lanes)};
    return inst;
  }

  Inst scratch_transfer(VirtualRun run, uint32_t slot, bool stores) {
    using enum Opcode;
    static constexpr std::array loads = {scratch_load_b32, scratch_load_b64, scratch_load_b96, scratch_load_b128};
    static constexpr std::array saves = {scratch_store_b32, scratch_store_b64, scratch_store_b96, scratch_store_b128};
    const uint32_t offset = scratch_base_ + 4 * slot;
    Inst inst = make_inst((stores ? saves : loads)[run.size - 1], static_cast<int32_t>(offset));
    (stores ? inst.src[Instruction::data] : inst.dst) = run.operand();
    if (offset > largest_scratch_offset) {
      Inst address = make_inst(v_mov_b32);
      address.dst = inst.src[Instruction::address] = unspillable(Bank::vector, 1).operand();
      address.src[0] = constant32(std::exchange(inst.immediate, 0));
      add(address);
    }
    return inst;
  }

  void add(const Inst& inst) { program_.insts.emplace_back(inst).location = location_; }

  MachineProgram& program_;
  Bank bank_;
  const TupleAllocation& allocation_;
  SpillCounts& counts_;
  uint32_t scratch_base_ = 0;
  uint32_t first_holder_ = 0;  // The vector registers whose lanes are the scalar slots.
  ir::LocationId location_ = ir::LocationId::unknown;
};

// Returns how many registers it takes.
uint32_t allocate_bank(MachineProgram& program, Bank bank, codegen::TupleFile file, SpillCounts& counts) {
  const auto attempt = [&] { return allocate_tuples(trace_bank(program, bank), program.tuples_of(bank), file); };
  TupleAllocation allocation = attempt();
  for (file.spill_reserve = 0; allocation.slots != 0; allocation = attempt()) {
    Spiller(program, bank, allocation, counts).run();
  }
  const auto assign = [&](Operand& operand) {
    if (!VirtualRun::is(operand) || VirtualRun::of(operand).bank != bank) return;
    const uint32_t place = allocation.places[VirtualRun::of(operand).first].number;
    operand = bank == Bank::scalar ? sgpr(place) : vgpr(place);
  };
  for (Inst& inst : program.insts) {
    for_each_read(inst, assign);
    for_each_write(inst, assign);
  }
  return allocation.registers;
}

}  // namespace

SpillCounts allocate_registers(MachineProgram& program, RegisterLimits limits) {
  SpillCounts counts;
  Parameters& parameters = program.parameters;
  const uint32_t sgprs = allocate_bank(program, Bank::scalar, {limits.sgprs, scalar_spill_reserve}, counts);
  const uint32_t vgprs = allocate_bank(program, Bank::vector, {limits.vgprs, vector_spill_reserve}, counts);
  parameters.sgprs = std::max(parameters.sgprs, sgprs);
  parameters.vgprs = std::max(parameters.vgprs, vgprs);
  return counts;
}

}  // namespace scoria::amd
