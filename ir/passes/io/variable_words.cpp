#include "ir/passes/io/variable_words.h"

#include <algorithm>

#include "ir/validate/widths.h"
#include "support/error.h"

namespace scoria::ir {
namespace {

bool is_derived(const Instr& pointer) {
  return pointer.op == Op::ptr_cast || pointer.op == Op::ptr_offset || pointer.op == Op::ptr_element;
}

struct Rows {
  explicit Rows(const Variable& variable)
      : scalar_bytes(bytes_in_memory(variable.scalar_bits)),
        scalar_words(divide_up(scalar_bytes, 4U)),
        scalars(variable.row_scalars ? variable.row_scalars : std::max(variable.size / scalar_bytes, 1U)),
        slots(divide_up(variable.component + scalars * scalar_words, 4U)),
        count(divide_up(variable.size, scalars * scalar_bytes)) {}

  uint32_t scalar_bytes;
  uint32_t scalar_words;
  uint32_t scalars;  // In each row.
  uint32_t slots;    // For each row.
  uint32_t count;
};

Value build_offset(Builder& b, Value pointer) {
  Value offset = b.u32(0);
  for (; is_derived(*pointer); pointer = pointer->operand(0)) {
    if (pointer->op == Op::ptr_offset) offset = b.iadd(offset, b.u32(pointer->get(Imm::offset)));
    if (pointer->op != Op::ptr_element) continue;
    Value index = pointer->operand(1);
    if (index->bits != 32) index = b.convert(Op::u2u, 32, index);
    if (const uint32_t length = pointer->get(Imm::length)) index = b.umin(index, b.u32(length - 1));
    offset = b.iadd(offset, b.imul(index, b.u32(pointer->get(Imm::stride))));
  }
  return offset;
}

}  // namespace

const Variable& variable_of(const Shader& shader, Value pointer) {
  while (is_derived(*pointer)) pointer = pointer->operand(0);
  if (pointer->op != Op::variable_ptr) {
    fail(ErrorKind::unsupported, "the shader reaches an input or output through a pointer whose variable is not known");
  }
  return shader.variables[pointer->get(Imm::variable)];
}

SlotMask slots_of(const Variable& variable) {
  if (variable.system_value != SystemValue::none) return 0;
  const Rows rows(variable);
  return bit_mask(variable.location + rows.count * rows.slots) & ~bit_mask(variable.location);
}

VariableWord build_word_at(Builder& b, Value pointer, uint32_t scalar) {
  const Variable& variable = variable_of(b.shader(), pointer);
  const Rows rows(variable);
  Value index = b.iadd(b.udiv(build_offset(b, pointer), b.u32(rows.scalar_bytes)), b.u32(scalar));
  Value row = b.udiv(index, b.u32(rows.scalars));
  Value column = b.umod(index, b.u32(rows.scalars));
  Value word = b.iadd(b.imul(column, b.u32(rows.scalar_words)), b.u32(variable.component));
  Value first_slot = b.iadd(b.imul(row, b.u32(rows.slots)), b.u32(variable.location));
  Value slot = b.iadd(first_slot, b.ushr(word, b.u32(2)));
  return {slot, b.iand(word, b.u32(3))};
}

Value build_is_in_mask(Builder& b, const Variable& variable, Value slot, SlotMask mask) {
  if (!(slots_of(variable) & ~mask)) return b.boolean(true);
  return b.ine(b.iand(b.ushr(b.constant(64, mask), slot), b.constant(64, 1)), b.constant(64, 0));
}

}  // namespace scoria::ir
