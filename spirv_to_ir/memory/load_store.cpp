#include "spirv_to_ir/memory/load_store.h"

#include "spirv_to_ir/memory/buffer_arrays.h"
#include "spirv_to_ir/values.h"

namespace scoria::spirv {
namespace {

bool is_packed(const Pointer& pointer) {
  return pointer.pointee->is_scalar() || (pointer.pointee->kind == Kind::vector && !pointer.matrix.row_major);
}

// Calls `visit(pointer, index of its first scalar)` for each part that one instruction can move.
template <typename Visit>
void for_each_packed(Context& context, const Pointer& pointer, uint32_t first, const Visit& visit) {
  if (is_packed(pointer)) return visit(pointer, first);
  const Type& type = *pointer.pointee;
  context.spend(type.length);
  for (uint32_t i = 0; i < type.length; ++i) {
    for_each_packed(context, pointer.part(i), first + type.first_scalar(i), visit);
  }
}

// Translators from languages that zero all memory store null arrays of any size.
bool is_better_as_loop(const Pointer& pointer, Scalars scalars) {
  constexpr size_t most_unrolled = 64;
  return scalars.size() > most_unrolled && pointer.layout == Layout::natural && pointer.space != ir::Space::output &&
         pointer.pointee->alignment >= 4 &&
         std::ranges::all_of(scalars, [](ir::Value scalar) { return scalar->is_constant(0); });
}

Scalars load_handles(Context& context, const Pointer& pointer) {
  const std::span scalars = allocate_value(context, *pointer.pointee);
  for (uint32_t i = 0; i < scalars.size(); ++i) {
    const Pointer one = pointer.pointee->is_array() ? select_buffer(context, pointer, context.b.u32(i)) : pointer;
    ir::Value both = emit_address(context, one);
    scalars[i] = one.pointee->kind == Kind::sampled_image ? both : context.b.unpack_low(both);
  }
  return scalars;
}

bool is_helper_input(const Context& context, const Pointer& pointer) {
  return pointer.root == Pointer::Root::variable && std::ranges::count(context.helper_inputs, pointer.variable) != 0;
}

Scalars select(Context& context, const Choice& choice, Scalars if_chosen, Scalars otherwise) {
  ir::Value condition = in_scope(context, choice.condition);
  const std::span scalars = context.allocate<ir::Value>(if_chosen.size());
  for (size_t i = 0; i < scalars.size(); ++i) scalars[i] = context.b.select(condition, if_chosen[i], otherwise[i]);
  return scalars;
}

void store_chosen(Context& context, const Pointer& pointer, Scalars scalars) {
  for (const Choice& choice : pointer.choices) {
    const Pointer chosen = pointer.chosen(choice);
    if (context.shader.info.stage != ir::Stage::tessellation_control) {
      store(context, chosen, select(context, choice, scalars, load(context, chosen)));
      continue;
    }
    // Another invocation may be writing the other elements.
    ir::Builder& b = context.b;
    ir::Construct& branch = b.begin_if(in_scope(context, choice.condition));
    store(context, chosen, scalars);
    b.exit(branch);
    b.begin_else(branch);
    b.exit(branch);
    b.end(branch);
  }
}

}  // namespace

Scalars read_chosen(Context& context, const Pointer& pointer, const std::function<Scalars(const Pointer&)>& read) {
  if (pointer.choices.empty()) return read(pointer);
  Scalars result = read(pointer.chosen(pointer.choices[0]));
  for (const Choice& choice : pointer.choices.subspan(1)) {
    result = select(context, choice, read(pointer.chosen(choice)), result);
  }
  return result;
}

Scalars load(Context& context, const Pointer& pointer) {
  if (pointer.is_descriptor) return load_handles(context, pointer);
  if (!pointer.choices.empty()) {
    return read_chosen(context, pointer, [&](const Pointer& chosen) { return load(context, chosen); });
  }
  const std::span scalars = allocate_value(context, *pointer.pointee);
  for_each_packed(context, pointer, 0, [&](const Pointer& part, uint32_t first) {
    if (is_helper_input(context, part)) {
      scalars[first] = context.b.emit(ir::Op::is_helper, 1, {});
      return;
    }
    const uint32_t count = part.pointee->scalars;
    ir::Value loaded = context.b.load(part.space, emit_address(context, part), part.pointee->bits, count, part.access);
    for (uint32_t i = 0; i < count; ++i) scalars[first + i] = count == 1 ? loaded : context.b.extract(loaded, i);
  });
  return scalars;
}

void store(Context& context, const Pointer& pointer, Scalars scalars) {
  if (!pointer.choices.empty()) return store_chosen(context, pointer, scalars);
  if (is_better_as_loop(pointer, scalars)) return zero_words(context, pointer, context.b.u32(0), 1);
  for_each_packed(context, pointer, 0, [&](const Pointer& part, uint32_t first) {
    check_writable(part);
    context.b.store(part.space, emit_address(context, part), scalars.subspan(first, part.pointee->scalars),
                    part.access);
  });
}

void check_writable(const Pointer& pointer) {
  if (pointer.access == ir::Access::read_only || pointer.space == ir::Space::input) {
    invalid("it writes to read-only memory");
  }
}

void zero_words(Context& context, const Pointer& pointer, ir::Value first, uint32_t step) {
  check_writable(pointer);
  ir::Builder& b = context.b;
  const uint32_t words = divide_up(pointer.pointee->size[pointer.layout], 4);
  ir::Value start = emit_address(context, pointer);

  ir::Construct& loop = b.begin_loop(std::span(&first, 1));
  ir::Value word = loop.header_phis[0];
  b.exit_if(b.uge(word, b.u32(words)), loop);
  b.store(pointer.space, b.ptr_element(pointer.space, start, word, 4, words), b.u32(0));
  ir::Value next = b.iadd(word, b.u32(step));
  b.repeat(loop, std::span(&next, 1));
  b.end(loop);
}

}  // namespace scoria::spirv
