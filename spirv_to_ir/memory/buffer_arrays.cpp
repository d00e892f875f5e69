#include "spirv_to_ir/memory/buffer_arrays.h"

#include "spirv_to_ir/values.h"

namespace scoria::spirv {

ir::Value emit_binding(ir::Builder& b, bool is_descriptor, ir::Value index, uint32_t set, uint32_t binding) {
  if (!is_descriptor) return b.emit(ir::Op::buffer_ptr, 64, {index}, {set, binding});
  ir::Value handle = b.emit(ir::Op::descriptor, 32, {index}, {set, binding});
  return b.pack_64(handle, handle);
}

Pointer select_buffer(Context& context, const Pointer& array, ir::Value index) {
  Pointer buffer = array;
  buffer.pointee = array.pointee->element;
  buffer.root = Pointer::Root::buffer;
  buffer.base = index->bits == 32 ? index : context.b.convert(ir::Op::u2u, 32, index);
  if (!array.base) return buffer;

  // Not through the builder, which might fold it.
  const std::array operands = {in_scope(context, array.base), buffer.base};
  buffer.root = Pointer::Root::value;
  buffer.base = context.shader.create(ir::Op::ptr_element, 64, 1, operands, ir::immediates(ir::Space::buffer));
  ir::insert(*buffer.base, context.b.cursor());
  context.buffer_selections.push_back({buffer.base, array.is_descriptor});
  return buffer;
}

ir::Value buffer_array_value(Context& context, const Pointer& array) {
  if (array.base) return in_scope(context, array.base);
  auto& numbers = context.buffer_array_numbers;
  return context.b.constant(64, numbers.try_emplace({array.set, array.binding}, numbers.size() + 1).first->second);
}

void resolve_buffer_selections(Context& context) {
  for (const auto [placeholder, is_descriptor] : context.buffer_selections) {
    ir::Builder b(context.shader, ir::Cursor::before(*placeholder));
    ir::Value chosen = nullptr;
    for (const auto& [binding, number] : context.buffer_array_numbers) {
      ir::Value buffer = emit_binding(b, is_descriptor, placeholder->operand(1), binding.first, binding.second);
      chosen = chosen ? b.select(b.ieq(placeholder->operand(0), b.constant(64, number)), buffer, chosen) : buffer;
    }
    if (!chosen) invalid("a pointer to an array of descriptors points to none");
    ir::replace(*placeholder, chosen);
    context.check_instruction_count();
  }
}

}  // namespace scoria::spirv
