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

Value address_of_buffer(Builder& b, Value handle) {
  Value field =
      b.iadd(b.ishl(b.ushr(handle, b.u32(handle_table_shift)), b.u32(3)), b.u32(offsetof(Root, table_addresses)));
  const auto word = [&](uint32_t index) {
    if (field->is_constant()) return argument(b, root_word(field->literal()) + index);
    return load_from_root(b, b.u32(root_handle), b.iadd(field, b.u32(4 * index)));
  };
  Value low = word(0);
  Value table = b.pack_64(low, word(1));
  Value offset = b.iadd(b.iand(handle, b.u32(bit_mask(handle_table_shift))), b.u32(surface_address_offset));
  return b.emit(Op::load_at, 64, {table, offset}, immediates(Space::global, ir::Access::read_only));
}

// Only stateless messages have 64-bit atomics, so the shader checks the bounds itself.
Value atomic_by_address(Builder& b, const Instr& atomic) {
  std::vector<Value> operands = operands_of(atomic);
  Construct& branch = b.begin_if(holds_two_words(b, operands[0], operands[1]));
  operands[0] = address_of_buffer(b, operands[0]);
  b.exit(branch, std::array{b.emit(Op::atomic_at, 64, operands, immediates(Space::global, atomic.atomic_op()))});
  b.begin_else(branch);
  b.exit(branch, std::array{b.constant(64, 0)});
  b.end(branch);
  return branch.phis[0];
}

bool lower_access(Builder& b, Instr& access, bool may_stray) {
  const unsigned bits = bits_of(access);
  if (access.op == Op::atomic_at && bits == 64 && access.space() == Space::buffer) {
    replace(access, atomic_by_address(b, access));
    return true;
  }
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
  return adapt_access(b, access, bits < 32 || may_stray, std::identity()) || is_pushed;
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
    Value found = instr.op == Op::system_value ? state_of_command(b, instr)
                  : instr.op == Op::sample_position_of
                      ? load_from_root(b, b.u32(root_handle), sample_position_offset<Root>(b, instr))
                      : nullptr;
    if (found) replace(instr, found);
    return found != nullptr;
  });
}

}  // namespace scoria::intel
