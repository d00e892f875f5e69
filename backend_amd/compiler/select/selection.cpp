#include "backend_amd/compiler/select/selection.h"

#include <bit>

#include "support/error.h"

namespace scoria::amd {
namespace {

constexpr unsigned most_recent_words = 56;

Arg select_alu(Selection& s, const Instr& instr) {
  if (instr.bits == 1) return select_condition(s, instr);
  if (instr.op == Op::select) return select_choice(s, instr);
  const bool is_float = is_float_arithmetic(instr.op) || info(instr.op).signature == ir::Signature::integer_to_float;
  return is_float ? select_float(s, instr) : select_integer(s, instr);
}

// An image read packs the components that are used.
Arg select_extract(const Selection& s, const Instr& instr) {
  const Instr& vector = *instr.operand(0);
  const uint32_t component = instr.get(ir::Imm::component);
  const Arg whole = s.value(&vector);
  const bool is_packed = vector.op == Op::image_read && whole.size < vector.components;
  return whole.part(is_packed ? std::popcount(ir::used_components(vector) & bit_mask(component)) : component);
}

Arg select_value(Selection& s, const Instr& instr) {
  if (is_alu(instr.op)) return select_alu(s, instr);
  switch (instr.op) {
    case Op::extract: return instr.operand(0)->components == 1 ? s.operand_of(instr, 0) : select_extract(s, instr);
    case Op::system_value: return select_system_value(s, instr);
    case Op::argument: return root_words(s, instr.get(ir::Imm::index), instr.bits / 32);
    case Op::buffer_size: return load_descriptor(s, instr.operand(0), 4).part(2);
    case Op::load_at:
    case Op::store_at:
    case Op::atomic_at: return select_access(s, instr);
    case Op::barrier:
    case Op::memory_barrier: select_barrier(s, instr); return {};
    case Op::load_input:
    case Op::load_interpolated: return select_attribute(s, instr);
    case Op::store_output:
      s.outputs[static_cast<size_t>(instr.slot())][instr.get(ir::Imm::component)] = s.operand_of(instr, 0);
      return {};
    case Op::derivative:
      return derivative(s, s.operand_of(instr, 0), static_cast<ir::Derivative>(instr.get(ir::Imm::derivative)));
    case Op::demote: demote(s, s.exec_mask()); return {};
    case Op::is_helper: return s.mask_op(Opcode::s_not_b32, {s.alive});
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
    default: fail(ErrorKind::unsupported, "the AMD back end cannot compile {}", info(instr.op).name);
  }
}

}  // namespace

Selection::Selection(MachineProgram& machine_program, const ir::Shader& ir_shader, RegisterLimits register_limits)
    : Emitter(machine_program),
      shader(ir_shader),
      limits(register_limits),
      uniformity(shader, get_entrypoint(shader), {wave_size(), 1}),
      bounds(shader, get_entrypoint(shader), wave_size()),
      memory_is_constant(ir::memory_is_constant(shader)),
      values(shader.id_count()),
      recent(most_recent_words) {}

Arg Selection::value(const Instr* def) const {
  if (!def->is_constant()) return values[def->id];
  if (def->bits == 1) return mask_constant(-def->literal());
  return def->bits == 64 ? double_word(def->literal()) : word(def->literal());
}

void select_instruction(Selection& s, const Instr& instr) { s.define(instr, select_value(s, instr)); }

void select_instructions(MachineProgram& program, const ir::Shader& shader, RegisterLimits limits) {
  Selection s(program, shader, limits);
  program.insts.reserve(shader.id_count() / 2 + 32);
  begin_stage(s);
  select_body(s, get_entrypoint(shader).body);
  end_stage(s);
  program.insts.insert(program.insts.begin(), s.inputs.begin(), s.inputs.end());
}

}  // namespace scoria::amd
