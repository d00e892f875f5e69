#include "backend_intel/compiler/select/selection.h"

#include "support/error.h"

namespace scoria::intel {
namespace {

Arg part_of(const Selection& s, const Instr& instr, unsigned index) {
  return s.vectors[s.values[instr.operand(0)->id].number][index];
}

Arg select_alu(Selection& s, const Instr& instr) {
  if (instr.bits == 1) return select_condition(s, instr);
  if (instr.op == Op::select) return select_choice(s, instr);
  const bool is_float = is_float_arithmetic(instr.op) || info(instr.op).signature == ir::Signature::integer_to_float;
  return is_float ? select_float(s, instr) : select_integer(s, instr);
}

Arg select_value(Selection& s, const Instr& instr) {
  switch (instr.op) {
    case Op::pack_64: return {};  // Its users read its operands.
    case Op::unpack_low: return part_of(s, instr, 0);
    case Op::unpack_high: return part_of(s, instr, 1);
    case Op::extract:
      return instr.operand(0)->components == 1 ? s.operand_of(instr, 0)
                                               : part_of(s, instr, instr.get(ir::Imm::component));
    case Op::system_value: return select_system_value(s, instr);
    case Op::argument: return payload_register(s.parameters.first_constant_register()).part(instr.get(ir::Imm::index));
    case Op::buffer_size: return select_buffer_size(s, instr);
    case Op::load_at:
    case Op::store_at:
    case Op::atomic_at: return select_access(s, instr);
    case Op::barrier:
    case Op::memory_barrier: select_barrier(s, instr); return {};
    case Op::load_input:
    case Op::load_interpolated:
      return s.parameters.stage == HardwareStage::pixel ? select_attribute(s, instr) : select_vertex_input(s, instr);
    case Op::store_output: s.output(instr.slot())[instr.get(ir::Imm::component)] = s.operand_of(instr, 0); return {};
    case Op::derivative: return select_derivative(s, instr);
    case Op::demote: demote(s); return {};
    case Op::is_helper: return is_helper(s);
    case Op::image_read:
    case Op::image_write:
    case Op::image_atomic: return select_image(s, instr);
    case Op::elect:
    case Op::ballot:
    case Op::vote_any:
    case Op::vote_all:
    case Op::read_first:
    case Op::read_lane:
    case Op::shuffle:
    case Op::reduce:
    case Op::inclusive_scan:
    case Op::exclusive_scan: return select_subgroup(s, instr);
    default:
      if (is_alu(instr.op)) return select_alu(s, instr);
      fail(ErrorKind::unsupported, "the Intel back end cannot compile {}", info(instr.op).name);
  }
}

}  // namespace

Analyses::Analyses(const ir::Shader& shader)
    : uniformity(shader, get_entrypoint(shader), {max_lanes, 1}),
      bounds(shader, get_entrypoint(shader), max_lanes),
      memory_is_constant(ir::memory_is_constant(shader)) {}

Selection::Selection(MachineProgram& machine_program, const ir::Shader& ir_shader, const Analyses& known,
                     bool keeps_scalars)
    : Emitter(machine_program, keeps_scalars),
      shader(ir_shader),
      analyses(known),
      parameters(machine_program.parameters),
      values(shader.id_count()) {}

Arg Selection::value(const Instr* def) const {
  if (!def->is_constant()) return values[def->id];
  return immediate(def->bits == 1 ? -def->literal() : def->literal());
}

Arg Selection::define_parts(const Instr& def, const Vector& parts) {
  if (def.components <= 1 && def.bits != 64) return parts[0];
  vectors.push_back(parts);
  return {.number = static_cast<uint32_t>(vectors.size() - 1)};
}

void select_instruction(Selection& s, const Instr& instr) {
  const Arg result = select_value(s, instr);
  const bool must_leave_thread_bank = !s.has_scalars && result.bank == Bank::thread;
  s.define(instr, must_leave_thread_bank ? s.convert(Type::ud, result) : result);
}

void select_instructions(MachineProgram& program, const ir::Shader& shader, const Analyses& analyses,
                         bool has_scalars) {
  Selection s(program, shader, analyses, has_scalars);
  program.insts.reserve(shader.id_count() / 2 + 32);
  begin_stage(s);
  select_body(s, get_entrypoint(shader).body);
  end_stage(s);
}

}  // namespace scoria::intel
