// Scalar loads, and the descriptors that they fetch from the Root's tables.
#include <algorithm>
#include <bit>

#include "backend_amd/compiler/select/selection.h"
#include "ir/walk.h"

namespace scoria::amd {
namespace {

constexpr uint32_t largest_scalar_offset = (1 << 20) - 1;
constexpr uint32_t table_offset_mask = bit_mask(ir::handle_table_shift);

void fetch_descriptor(Selection& s, Arg result, Value handle, uint32_t offset) {
  const auto [dynamic, first] = as_sum(handle);
  const uint64_t last = uint64_t{first} + (dynamic ? s.bounds[*dynamic] : 0);
  const uint32_t table = first >> ir::handle_table_shift;
  if (last >> ir::handle_table_shift == table) {
    const Arg base = root_words(s, root_word(offsetof(Root, tables)) + 2 * table, 2);
    return scalar_load(s, result, base, dynamic ? s.value(dynamic) : Arg{}, (first & table_offset_mask) + offset);
  }
  // A variable pointer may choose among tables.
  const Arg whole = s.in_sgprs(s.value(handle));
  const Arg entry = integer_arithmetic(s, Op::ishl, bit_field(s, whole, ir::handle_table_shift, 4), word(3));
  const Arg base = s.new_sgprs(2);
  scalar_load(s, base, root_words(s, root_word(offsetof(Root, address)), 2), entry, offsetof(Root, tables));
  scalar_load(s, result, base, bit_field(s, whole, 0, ir::handle_table_shift), offset);
}

}  // namespace

void scalar_load(Selection& s, Arg result, Arg base, Arg dynamic_offset, uint32_t offset) {
  using enum Opcode;
  static constexpr std::array direct = {s_load_b32, s_load_b64, s_load_b128, s_load_b256, s_load_b512};
  static constexpr std::array checked = {s_buffer_load_b32, s_buffer_load_b64, s_buffer_load_b128, s_buffer_load_b256,
                                         s_buffer_load_b512};
  if (offset > largest_scalar_offset) {
    const Arg far = word(std::exchange(offset, 0));
    dynamic_offset = dynamic_offset ? integer_arithmetic(s, Op::iadd, dynamic_offset, far) : far;
  }
  const Opcode opcode = (base.size == 4 ? checked : direct)[std::countr_zero(result.size)];
  Inst& load =
      s.emit(opcode, result, {s.in_sgprs(base), dynamic_offset ? s.in_sgprs(dynamic_offset) : hardware(null_sgpr)});
  load.immediate = static_cast<int32_t>(offset);
  load.freedom = Inst::Freedom::past_stores;
}

void preload_descriptors(Selection& s, const ir::Construct& loop) {
  constexpr size_t most_preloaded = 6;
  std::vector<Value> handles;
  ir::for_each_nested(loop, [&](const Instr& instr) {
    if (!is_access(instr) || instr.space() != ir::Space::buffer || !instr.operand(0)->is_constant()) return;
    if (handles.size() < most_preloaded && std::ranges::count(handles, instr.operand(0)) == 0) {
      load_descriptor(s, handles.emplace_back(instr.operand(0)), 4);
    }
  });
}

Arg load_descriptor(Selection& s, Value handle, unsigned size, uint32_t offset) {
  return s.recent.get({Recent::descriptor, handle, offset + size}, [&] {
    const Arg result = s.new_sgprs(size);
    fetch_descriptor(s, result, handle, offset);
    return result;
  });
}

}  // namespace scoria::amd
