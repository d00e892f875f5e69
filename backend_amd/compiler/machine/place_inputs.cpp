// Lays out the registers that a wave starts with, as backend_amd/abi.h orders them.
#include <algorithm>
#include <bit>

#include "backend_amd/compiler/machine/passes.h"

namespace scoria::amd {
namespace {

void fix(MachineProgram& program, const Inst& input, uint32_t place) {
  const VirtualRun run = VirtualRun::of(input.dst);
  std::ranges::lower_bound(program.tuples_of(run.bank), run.first, {}, &codegen::Tuple::first)->fixed_place = place;
}

// Addresses go first, since a pair must start at an even register.
void place_user_sgprs(MachineProgram& program, std::span<const Inst> inputs) {
  Parameters& parameters = program.parameters;
  const uint32_t first = parameters.stage == HardwareStage::vertex ? uint32_t{vertex_sgpr::first_user} : 0;
  for (const uint32_t size : {2, 1}) {
    for (const Inst& input : inputs) {
      if (input.kind != Inst::Kind::root_input || VirtualRun::of(input.dst).size != size) continue;
      fix(program, input, first + parameters.user_sgpr_count);
      for (uint32_t i = 0; i < size; ++i) parameters.user_sgprs[parameters.user_sgpr_count++] = input.immediate + i;
    }
  }
  parameters.sgprs = first + parameters.user_sgpr_count;
}

// The bank whose inputs are enabled one by one.
bool is_optional(HardwareStage stage, const Inst& input) {
  return stage != HardwareStage::vertex && input.kind == Inst::Kind::system_input &&
         VirtualRun::of(input.dst).bank == (stage == HardwareStage::compute ? Bank::scalar : Bank::vector);
}

uint32_t system_place(const Parameters& parameters, const Inst& input) {
  const bool is_scalar = VirtualRun::of(input.dst).bank == Bank::scalar;
  if (parameters.stage == HardwareStage::vertex) return input.immediate;
  if (is_scalar) return parameters.user_sgpr_count + std::popcount(parameters.inputs & ((1U << input.immediate) - 1));
  return first_vgpr(parameters.inputs, static_cast<PixelInput>(input.immediate));
}

}  // namespace

void place_inputs(MachineProgram& program) {
  const std::span<const Inst> inputs(program.insts.begin(), std::ranges::find_if(program.insts, [](const Inst& inst) {
                                       return inst.kind != Inst::Kind::root_input &&
                                              inst.kind != Inst::Kind::system_input;
                                     }));
  Parameters& parameters = program.parameters;
  place_user_sgprs(program, inputs);
  for (const Inst& input : inputs) {
    if (is_optional(parameters.stage, input)) parameters.inputs |= 1U << input.immediate;
  }
  switch (parameters.stage) {
    case HardwareStage::compute:
      parameters.sgprs += std::popcount(parameters.inputs);
      parameters.vgprs = 1;
      break;
    case HardwareStage::vertex: parameters.vgprs = vertex_vgpr::vertex_id + 1; break;
    case HardwareStage::pixel:
      if (parameters.inputs % input_bit(PixelInput::line_stipple) == 0) {
        parameters.inputs |= input_bit(PixelInput::linear_center);
      }
      parameters.sgprs += 1;
      parameters.vgprs = first_vgpr(parameters.inputs, PixelInput::count);
      break;
  }
  for (const Inst& input : inputs) {
    if (input.kind == Inst::Kind::system_input) fix(program, input, system_place(parameters, input));
  }
}

}  // namespace scoria::amd
