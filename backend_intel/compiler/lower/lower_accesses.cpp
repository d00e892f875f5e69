// Cuts memory accesses down to the data port's messages, and finds in the Root what a command sets.
#include <optional>

#include "backend_intel/compiler/lower/passes.h"
#include "ir/analysis/upper_bounds.h"
#include "ir/passes/rewrite.h"

namespace scoria::intel {
namespace {

using namespace ir;

Value state_of_command(Builder& b, const Instr& instr) {
  const auto field = [&](size_t offset) { return argument(b, root_word(offset) + instr.get(Imm::component)); };
  switch (instr.system_value()) {
    case SystemValue::num_workgroups: return field(offsetof(Root, num_workgroups));
    case SystemValue::base_vertex: return field(offsetof(Root, base_vertex));
    case SystemValue::base_instance: return field(offsetof(Root, base_instance));
    case SystemValue::draw_index: return field(offsetof(Root, draw_index));
    case SystemValue::view_index: return field(offsetof(Root, view_index));
    default: return nullptr;
  }
}

Value sample_position(Builder& b, const Instr& instr) {
  return b.emit(Op::load_at, 32, {b.u32(root_handle), sample_position_offset<Root>(b, instr)},
                immediates(Space::buffer, ir::Access::read_only));
}

bool lower_access(Builder& b, Instr& access, bool may_stray) {
  const unsigned bits = bits_of(access);
  const bool is_pushed = access.space() == Space::push_constant;
  if (is_pushed && access.operand(1)->is_constant()) {
    load_from_arguments(b, access, offsetof(Root, push_constants) + access.operand(1)->literal());
    return true;
  }
  if (is_pushed) {
    static_assert(offsetof(Root, push_constants) == 0);
    access.operands[0].set(b.u32(root_handle));
    access.immediates = immediates(Space::buffer, ir::Access::read_only);
  }
  const auto place = [&](Value offset) {
    const bool may_straddle = bits == 64 && access.space() == Space::buffer && !is_pushed && access.op != Op::atomic_at;
    return may_straddle ? whole_or_outside(b, access.operand(0), offset) : offset;
  };
  return adapt_access(b, access, bits != 32 || may_stray, place) || is_pushed;
}

}  // namespace

bool lower_accesses(Shader& shader, Impl& impl) {
  std::optional<UpperBounds> bounds;
  std::vector<bool> strays(shader.id_count());
  for_each_instr(impl.body, [&](const Instr& instr) {
    if (!is_access(instr) || instr.space() != Space::shared) return;
    if (!bounds) bounds.emplace(shader, impl, shader.info.subgroup_size);
    strays[instr.id] = may_stray(shader, instr, *bounds);
  });
  return rewrite_each(shader, impl, [&](Builder& b, Instr& instr) {
    if (is_access(instr)) return lower_access(b, instr, strays[instr.id]);
    Value found = instr.op == Op::system_value         ? state_of_command(b, instr)
                  : instr.op == Op::sample_position_of ? sample_position(b, instr)
                                                       : nullptr;
    if (found) replace(instr, found);
    return found != nullptr;
  });
}

}  // namespace scoria::intel
