// Loads, stores, access chains and comparisons of pointers.
#include <bit>

#include "spirv_to_ir/memory/load_store.h"
#include "spirv_to_ir/operations/rules.h"

namespace scoria::spirv {
namespace {

using spv::MemoryAccessMask;

constexpr uint32_t mask(MemoryAccessMask flag) { return static_cast<uint32_t>(flag); }
constexpr uint32_t coherent_mask =
    mask(MemoryAccessMask::MakePointerAvailable) | mask(MemoryAccessMask::MakePointerVisible);

Pointer pointer_operand(const Operation& op, size_t index) { return pointer_of(op.context, op.words[index]); }

// The pointer at `index`, under the memory operands at `flags_index` if there are any.
Pointer accessed(const Operation& op, size_t index, size_t flags_index) {
  Pointer pointer = pointer_operand(op, index);
  const uint32_t flags = flags_index < op.words.size() ? op.words[flags_index] : 0;
  // Shared memory has no cache to get past, so there the barriers that such accesses pair with are enough.
  const bool coherent = (flags & coherent_mask) && pointer.space != ir::Space::shared;
  const bool can_change = pointer.others_can_write() && pointer.access != ir::Access::read_only;
  if (can_change && (coherent || (flags & mask(MemoryAccessMask::Volatile)))) pointer.access = ir::Access::volatile_;
  return pointer;
}

void translate_load(Operation& op) {
  const Pointer pointer = accessed(op, 0, 1);
  check_same_type(op.context, *pointer.pointee, op.type);
  op.define(load(op.context, pointer));
}

void translate_store(Operation& op) {
  const Pointer pointer = accessed(op, 0, 2);
  if (!pointer.is_constant_table) store(op.context, pointer, op.operand(1, *pointer.pointee));
}

// One set of memory operands serves both pointers, unless a second follows for the source.
void copy_memory(Operation& op) {
  const uint32_t flags = op.words.size() > 2 ? op.words[2] : 0;
  const size_t second_flags = 3 + std::popcount(flags & (mask(MemoryAccessMask::Aligned) | coherent_mask));
  const Pointer target = accessed(op, 0, 2);
  const Pointer source = accessed(op, 1, second_flags < op.words.size() ? second_flags : 2);
  check_same_type(op.context, *source.pointee, *target.pointee);
  store(op.context, target, load(op.context, source));
}

void define_chain(Operation& op, Pointer pointer, size_t first_index) {
  for (size_t i = first_index; i < op.words.size(); ++i) {
    pointer = index_into(op.context, pointer, op.scalar_operand(i, Kind::integer));
  }
  check_same_type(op.context, op.type, op.operand_type(0));
  check_same_type(op.context, pointee_of(op.type), *pointer.pointee);
  define_pointer(op.context, op.id, op.type, pointer);
}

void access_chain(Operation& op) { define_chain(op, pointer_operand(op, 0), 1); }

void pointer_access_chain(Operation& op) {
  const Pointer base = pointer_operand(op, 0);
  const Type& type = op.operand_type(0);
  if (!type.is_data) invalid("the base is neither a variable pointer nor a device address");
  define_chain(op, step_over(op.context, base, op.scalar_operand(1, Kind::integer), type.stride[base.layout]), 2);
}

void array_length(Operation& op) {
  const Pointer block = pointer_operand(op, 0);
  const uint32_t member = op.words[1];
  const Type& type = *block.pointee;
  if (block.space != ir::Space::buffer || type.kind != Kind::structure || member >= type.length ||
      type.part(member).kind != Kind::runtime_array) {
    invalid("it names no runtime array in a buffer");
  }
  const Pointer array = block.part(member);
  ir::Value bytes = op.b.emit(ir::Op::bytes_left, 32, {emit_address(op.context, array)});
  const Shape result = op.result(scalar(Kind::integer));
  op.define(resize(op.b, ir::Op::u2u, result.bits, op.b.udiv(bytes, op.b.u32(array.stride()))));
}

ir::Value relate_pointers(const Operation& op, ir::Op relation) {
  ir::Value first = op.scalar_operand(0, Kind::pointer);
  return op.b.alu(relation, first, op.operand(1, op.operand_type(0))[0]);
}

// Both point into one array, so they differ only in their offsets.
void pointer_difference(Operation& op) {
  const Shape result = op.result(scalar(Kind::integer));
  ir::Value bytes = relate_pointers(op, ir::Op::isub);
  const Pointer first = pointer_operand(op, 0);
  if (first.space != ir::Space::global) bytes = op.b.unpack_low(bytes);
  ir::Value stride = op.b.constant(bytes->bits, op.operand_type(0).stride[first.layout]);
  op.define(resize(op.b, ir::Op::i2i, result.bits, op.b.idiv(bytes, stride)));
}

using enum spv::Op;
constexpr Rule rules[] = {
    {OpLoad, translate_load},
    {OpStore, translate_store},
    {OpCopyMemory, copy_memory},
    {OpAccessChain, access_chain},
    {OpInBoundsAccessChain, access_chain},
    {OpPtrAccessChain, pointer_access_chain},
    {OpInBoundsPtrAccessChain, pointer_access_chain},
    {OpArrayLength, array_length},
    {OpPtrEqual, [](Operation& op) { op.define(relate_pointers(op, ir::Op::ieq)); }},
    {OpPtrNotEqual, [](Operation& op) { op.define(relate_pointers(op, ir::Op::ine)); }},
    {OpPtrDiff, pointer_difference},
};

}  // namespace

std::span<const Rule> access_rules() { return rules; }

}  // namespace scoria::spirv
