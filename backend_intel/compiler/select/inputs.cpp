// What a thread starts with, and the system values of compute and vertex shaders.
#include "backend_intel/compiler/select/messages.h"
#include "backend_intel/isa/graphics_messages.h"
#include "ir/walk.h"
#include "support/error.h"

namespace scoria::intel {
namespace {

using ir::SystemValue;

constexpr uint32_t keep_denormals = 1 << 7 | 1 << 10;  // Of floats and of halves, in cr0.

// Lanes have their private memory one after another, past the spills.
Arg private_address(Selection& s) {
  const Arg start = s.new_scalar();
  s.emit(Opcode::and_, start, payload_register(0).part(scratch_pointer_dword), immediate(~1023U));
  s.emit(Opcode::add, start, start, {.bank = Bank::spill_bytes});
  return s.op(Opcode::mad, Type::ud, start, immediate(private_stride(s.shader)), s.lane_id().field(Type::uw));
}

}  // namespace

void begin_stage(Selection& s) {
  if (s.parameters.pushed_inputs != 0) {
    s.marker(InstKind::undefined).dst = s.pushed_inputs = s.new_lanes(s.parameters.pushed_inputs);
    s.program.tuples_of(Bank::lane).back().fixed_place = 0;
    s.last().pinned = true;  // Whatever moved above it could be given the inputs' registers.
  }
  bool computes_floats = false;
  bool asks_for_helpers = s.shader.info.writes_memory || s.shader.info.uses_demote;
  ir::for_each_instr(get_entrypoint(s.shader).body, [&](const Instr& instr) {
    computes_floats |= is_float_arithmetic(instr.op);
    asks_for_helpers |= instr.op == Op::is_helper;
  });
  if (computes_floats) s.emit(Opcode::or_, architecture(arf::cr0), architecture(arf::cr0), immediate(keep_denormals));
  s.has_helpers = asks_for_helpers && s.parameters.stage == HardwareStage::pixel;
  if (s.has_helpers) s.emit(Opcode::mov, architecture(arf::f1, Type::uw), payload_register(1).part(7).as(Type::uw));
  if (s.shader.info.private_size != 0) s.private_address = private_address(s);
}

Arg select_vertex_input(Selection& s, const Instr& instr) {
  const uint32_t index = index_in(s.parameters.vertex_inputs, *vertex_input_of(instr));
  if (index < s.parameters.pushed_inputs) return s.pushed_inputs.part(index);
  const Arg slot = s.recent.get({Recent::vertex_inputs, nullptr, index / 4}, [&] {
    const UrbMessage message = {.is_write = false, .slot = static_cast<uint16_t>(index / 4)};
    const uint8_t dwords = std::min<size_t>(4, s.parameters.vertex_inputs.size() - index / 4 * 4);
    return send(s, {.send = {Sfid::urb, message.descriptor()},
                    .lanes = s.width(),
                    .header = payload_register(1),
                    .results = dwords})[0];
  });
  return slot.part(index % 4);
}

Arg select_system_value(Selection& s, const Instr& instr) {
  const SystemValue which = instr.system_value();
  if (which == SystemValue::subgroup_invocation || which == SystemValue::lane_index) return s.lane_id();
  if (s.parameters.stage == HardwareStage::compute) {
    if (which == SystemValue::workgroup_id) {
      return payload_register(0).part(workgroup_id_dwords[instr.get(ir::Imm::component)]);
    }
    if (const std::optional<ComputeInput> input = compute_input_of(instr)) {
      const Arg found = payload_register(s.parameters.register_of(*input));
      return *input == ComputeInput::subgroup_id ? found.part(0) : found;
    }
  } else if (which == SystemValue::subgroup_id) {
    return immediate(0);
  } else if (s.parameters.stage == HardwareStage::pixel) {
    return select_pixel_value(s, instr);
  } else if (vertex_input_of(instr)) {
    return select_vertex_input(s, instr);
  }
  fail(ErrorKind::unsupported, "the shader reads a built-in that its stage does not have on the Intel device");
}

}  // namespace scoria::intel
