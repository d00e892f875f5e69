// What a wave starts with: words of the Root, and the system values.
#include <algorithm>
#include <bit>

#include "backend_amd/compiler/select/selection.h"
#include "support/error.h"

namespace scoria::amd {
namespace {

using ir::SystemValue;

constexpr uint32_t root_group_words = 8;  // Loaded together, when they are not in user SGPRs.

Arg find_input(const Selection& s, Inst::Kind kind, Bank bank, uint32_t number, unsigned size) {
  for (const Inst& input : s.inputs) {
    const VirtualRun run = VirtualRun::of(input.dst);
    if (input.kind != kind || run.bank != bank || run.size != size) continue;
    if (static_cast<uint32_t>(input.immediate) != number) continue;
    return {bank == Bank::scalar ? Arg::Kind::sgpr : Arg::Kind::vgpr, static_cast<uint8_t>(size), false, false,
            run.first};
  }
  return {};
}

Arg input(Selection& s, Inst::Kind kind, Bank bank, uint32_t number, unsigned size) {
  if (const Arg known = find_input(s, kind, bank, number, size)) return known;
  Inst& inst = s.inputs.emplace_back(make_inst(Opcode::s_nop, static_cast<int32_t>(number)));
  inst.kind = kind;
  inst.dst = s.program.new_tuple(bank, size).operand();
  if (kind == Inst::Kind::root_input) s.user_sgprs += size;
  return find_input(s, kind, bank, number, size);
}

// Two are kept for the Root's address. A user SGPR cannot be spilled, so they take only a part of the file.
uint32_t user_sgpr_room(const Selection& s) {
  const bool is_compute = s.program.parameters.stage == HardwareStage::compute;
  return std::min(is_compute ? max_compute_user_sgprs : max_user_sgprs, s.limits.sgprs / 3) - 2;
}

Arg root_field(Selection& s, size_t offset, uint32_t component = 0) {
  return root_words(s, root_word(offset) + component, 1);
}

Arg compute_sgpr(Selection& s, uint32_t bit) { return system_input(s, Bank::scalar, std::countr_zero(bit)); }

Arg local_id(Selection& s, uint32_t axis) {
  const Arg packed = system_input(s, Bank::vector, 0);
  const auto& size = s.shader.info.workgroup_size;
  return axis == 0 && size[1] * size[2] == 1 ? packed : bit_field(s, packed, 10 * axis, 10);
}

Arg wave_index(Selection& s) {
  if (s.shader.info.workgroup_invocations() <= s.wave_size()) return word(0);
  return bit_field(s, compute_sgpr(s, compute_input::workgroup_info), 20, 5);
}

}  // namespace

void begin_stage(Selection& s) {
  if (s.program.parameters.stage == HardwareStage::vertex) begin_vertex_shader(s);
  if (s.program.parameters.stage == HardwareStage::pixel) begin_pixel_shader(s);
}

Arg system_input(Selection& s, Bank bank, uint32_t number, unsigned size) {
  return input(s, Inst::Kind::system_input, bank, number, size);
}

Arg root_words(Selection& s, uint32_t first, unsigned size) {
  constexpr uint32_t address = root_word(offsetof(Root, address));
  if (const Arg known = find_input(s, Inst::Kind::root_input, Bank::scalar, first, size)) return known;
  if (first == address || (size <= 2 && s.user_sgprs + size <= user_sgpr_room(s))) {
    return input(s, Inst::Kind::root_input, Bank::scalar, first, size);
  }
  const uint32_t loaded = size == 1 ? root_group_words : size;
  const uint32_t start = first - first % loaded;
  const Arg group = s.recent.get({Recent::root_words, nullptr, uint64_t{loaded} << 32 | start}, [&] {
    const Arg words = s.new_sgprs(loaded);
    scalar_load(s, words, root_words(s, address, 2), {}, 4 * start);
    return words;
  });
  return group.part(first - start, size);
}

Arg lane_id(Selection& s) {
  return s.recent.get({Recent::lane_id}, [&] {
    const Arg low = s.op(Opcode::v_mbcnt_lo_u32_b32, {word(-1), word(0)});
    return s.wave_size() == 32 ? low : s.op(Opcode::v_mbcnt_hi_u32_b32, {word(-1), low});
  });
}

Arg select_system_value(Selection& s, const Instr& instr) {
  const uint32_t component = instr.get(ir::Imm::component);
  switch (instr.system_value()) {
    case SystemValue::local_invocation_id: return local_id(s, component);
    case SystemValue::workgroup_id: return compute_sgpr(s, compute_input::workgroup_x << component);
    case SystemValue::num_workgroups: return root_field(s, offsetof(Root, num_workgroups), component);
    case SystemValue::subgroup_id:
      return s.program.parameters.stage == HardwareStage::compute ? wave_index(s) : word(0);
    case SystemValue::subgroup_invocation:
    case SystemValue::lane_index: return lane_id(s);
    case SystemValue::vertex_index_zero_based: return system_input(s, Bank::vector, vertex_vgpr::vertex_id);
    case SystemValue::instance_index_zero_based: return system_input(s, Bank::vector, vertex_vgpr::instance_id);
    case SystemValue::base_vertex: return root_field(s, offsetof(Root, base_vertex));
    case SystemValue::base_instance: return root_field(s, offsetof(Root, base_instance));
    case SystemValue::draw_index: return root_field(s, offsetof(Root, draw_index));
    case SystemValue::view_index: return root_field(s, offsetof(Root, view_index));
    default:
      if (s.program.parameters.stage == HardwareStage::pixel) return select_pixel_value(s, instr);
      fail(ErrorKind::unsupported, "the shader reads a built-in that its stage does not have on the AMD device");
  }
}

}  // namespace scoria::amd
