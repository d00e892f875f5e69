#include "spirv_to_ir/memory/load_store.h"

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
  return scalars.size() > most_unrolled && pointer.layout == Layout::natural && pointer.pointee->alignment >= 4 &&
         std::ranges::all_of(scalars, [](ir::Value scalar) { return scalar->is_constant(0); });
}

}  // namespace

Scalars load(Context& context, const Pointer& pointer) {
  const std::span scalars = allocate_value(context, *pointer.pointee);
  for_each_packed(context, pointer, 0, [&](const Pointer& part, uint32_t first) {
    const uint32_t count = part.pointee->scalars;
    ir::Value loaded = context.b.load(part.space, emit_address(context, part), part.pointee->bits, count, part.access);
    for (uint32_t i = 0; i < count; ++i) scalars[first + i] = count == 1 ? loaded : context.b.extract(loaded, i);
  });
  return scalars;
}

void store(Context& context, const Pointer& pointer, Scalars scalars) {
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
