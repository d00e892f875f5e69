// Describes each bank to codegen/'s allocator, and lays the banks out in the register file.
//
// In 32 lanes the lane bank is two like halves, so that each half of a message has its parameters side by side. A
// vertex shader's inputs are the first places of the lane bank, and the thread bank is a gap after them.
#include <algorithm>

#include "backend_intel/compiler/machine/passes.h"
#include "backend_intel/compiler/machine/spill.h"
#include "backend_intel/isa/messages.h"

namespace scoria::intel {
namespace {

using codegen::TupleAllocation;

// What one instruction may name.
constexpr uint32_t spill_reserve = 8;

codegen::RegisterTrace trace_bank(const MachineProgram& program, Bank bank) {
  const InstKind branch = bank == Bank::lane ? InstKind::lanes_branch : InstKind::thread_branch;
  const InstKind jump = bank == Bank::lane ? InstKind::lanes_jump : InstKind::thread_jump;
  codegen::RegisterTrace trace(program.label_count);
  for (const Inst& inst : program.insts) {
    if (inst.kind == InstKind::label) trace.label(inst.label);
    for_each_read(inst, [&](Arg arg) {
      for (uint32_t i = 0; arg.bank == bank && i < arg.size; ++i) trace.read(arg.number + i);
    });
    for (uint32_t i = 0; inst.dst.bank == bank && i < inst.dst.size; ++i) {
      trace.write(inst.dst.number + i, inst.is_copy() ? inst.src[0].number : codegen::no_register);
    }
    trace.next();
    if (inst.kind == branch) trace.branch(inst.label);
    if (inst.kind == jump) trace.jump(inst.label);
  }
  return trace;
}

TupleAllocation allocate_bank(MachineProgram& program, Bank bank, codegen::TupleFile file) {
  return allocate_tuples(trace_bank(program, bank), program.tuples_of(bank), file);
}

void assign(MachineProgram& program, Bank bank, const TupleAllocation& allocation, uint32_t first_register) {
  const uint32_t dwords = bank == Bank::lane ? program.registers_per_value() * register_dwords : 1;
  const auto place = [&](Arg& arg) {
    if (arg.bank == bank) arg.number = first_register * register_dwords + allocation.places[arg.number].number * dwords;
  };
  for (Inst& inst : program.insts) {
    place(inst.dst);
    std::ranges::for_each(inst.src, place);
  }
}

// The thread's last message must come from the last registers.
void fix_last_message(MachineProgram& program, uint32_t places) {
  for (const Arg& part : program.insts.back().src) {
    if (part.bank != Bank::lane) continue;
    codegen::Tuple& tuple =
        *std::ranges::lower_bound(program.tuples_of(Bank::lane), part.number, {}, &codegen::Tuple::first);
    tuple.fixed_place = places - tuple.count;
  }
}

void reserve_places(MachineProgram& program, uint32_t first, uint32_t end) {
  if (first == end) return;
  program.insts.insert(program.insts.begin(),
                       {.kind = InstKind::undefined, .dst = program.new_tuple(Bank::lane, end - first)});
  program.tuples_of(Bank::lane).back().lanes = codegen::Lanes::all_always;
  program.tuples_of(Bank::lane).back().fixed_place = first;
}

}  // namespace

Fit allocate_registers(MachineProgram& program, RegisterLimits limits) {
  const Parameters& parameters = program.parameters;
  const uint32_t first_scalar = parameters.payload_registers();
  const uint32_t room = first_final_register - std::min(first_scalar, first_final_register);
  const TupleAllocation scalars =
      allocate_bank(program, Bank::thread, {std::min(room, limits.thread_registers) * register_dwords});
  if (scalars.slots != 0) return Fit::too_many_scalars;

  const uint32_t halves = divide_up(parameters.width, lanes_in_half);
  const uint32_t free_registers = register_count - first_scalar - divide_up(scalars.registers, register_dwords);
  const uint32_t values = std::min(free_registers / halves / program.registers_per_value(), limits.lane_values);
  const uint32_t places = parameters.pushed_inputs != 0 ? register_count - parameters.first_input_register() : values;
  if (parameters.pushed_inputs != 0) reserve_places(program, parameters.pushed_inputs, places - values);
  fix_last_message(program, places);

  TupleAllocation lanes = allocate_bank(program, Bank::lane, {places, std::min(spill_reserve, values / 2)});
  for (; lanes.slots != 0; lanes = allocate_bank(program, Bank::lane, {places})) {
    if (!limits.may_spill) return Fit::too_many_values;
    insert_spills(program, lanes);
  }
  program.upper_half_distance = places * program.registers_per_value();
  assign(program, Bank::thread, scalars, first_scalar);
  assign(program, Bank::lane, lanes, register_count - halves * program.upper_half_distance);
  return Fit::fits;
}

}  // namespace scoria::intel
