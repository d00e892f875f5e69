// Makes instructions at a cursor. It folds constants, applies the bit-exact rewrites and numbers values as it goes,
// so what it returns may be a value that already exists.
#pragma once

#include <initializer_list>
#include <span>
#include <vector>

#include "ir/edit.h"
#include "ir/ir.h"
#include "ir/value_table.h"

namespace scoria::ir {

class Builder {
 public:
  Builder(Shader& shader, Cursor cursor) : shader_(shader), cursor_(cursor) {}

  // Given to each instruction that is made.
  LocationId location = LocationId::unknown;
  bool exact = false;
  // Also applies the rules that may change a float's bits, where nothing is exact.
  bool inexact_rules = false;

  Shader& shader() const { return shader_; }
  Cursor cursor() const { return cursor_; }
  // Moves anywhere, and forgets the values seen so far.
  void move_to(Cursor cursor);
  // Moves to a place that is later in program order, and goes on reusing those values that are in scope there.
  void advance_to(Cursor cursor) { cursor_ = cursor; }
  // Advances to just before `instr`, and takes its location and float rules.
  void advance_to_replace(Instr& instr);

  Value constant(unsigned bits, uint64_t literal) { return shader_.constant(bits, literal); }
  Value u32(uint32_t literal) { return constant(32, literal); }
  Value boolean(bool truth) { return constant(1, truth); }
  Value float_constant(unsigned bits, double number);

  // Any operation but control flow. `bits` is 0 if it defines no value.
  Value emit(Op op, unsigned bits, std::span<const Value> operands, Immediates immediates = {},
             unsigned components = 1);
  Value emit(Op op, unsigned bits, std::initializer_list<Value> operands, Immediates immediates = {},
             unsigned components = 1) {
    return emit(op, bits, std::span(operands.begin(), operands.size()), immediates, components);
  }
  // An ALU operation whose operands decide its width; and one that converts.
  Value alu(Op op, Value a, Value b = nullptr, Value c = nullptr);
  Value convert(Op op, unsigned bits, Value a) { return emit(op, bits, {a}); }

  // b.iadd(x, y), b.fsqrt(x) and so on, for each ALU operation that does not convert.
#define ALU(name, ...)                 \
  template <typename... Operands>      \
  Value name(Operands... operands) {   \
    return alu(Op::name, operands...); \
  }
#define OP(...)
#include "ir/opcodes.def"
#undef ALU
#undef OP

  Value system_value(SystemValue which, unsigned component = 0);
  Value variable_ptr(uint32_t variable);
  Value ptr_offset(Space space, Value pointer, uint32_t offset);
  Value ptr_element(Space space, Value pointer, Value index, uint32_t stride, uint32_t length);
  Value load(Space space, Value pointer, unsigned bits, unsigned components = 1, Access access = Access::plain);
  void store(Space space, Value pointer, std::span<const Value> components, Access access = Access::plain);
  void store(Space space, Value pointer, Value scalar) { store(space, pointer, std::span(&scalar, 1)); }
  // Of a scalar, component 0 is the scalar itself.
  Value extract(Value vector, unsigned component) { return emit(Op::extract, vector->bits, {vector}, {component}); }

  // Each inserts a construct and enters its first block. A loop gets a header phi for each initial value.
  Construct& begin_if(Value condition);
  Construct& begin_loop(std::span<const Value> initial = {});
  Construct& begin_scope();
  void begin_else(Construct& branch) { advance_to(Cursor::at_end(branch.else_block())); }
  // Moves past a construct whose blocks all have their terminators.
  void end(Construct& construct) { advance_to(Cursor::after(construct)); }
  // The first exit with values gives its target phis to match.
  void exit(Construct& target, std::span<const Value> values = {});
  void repeat(Construct& loop, std::span<const Value> values = {});
  void return_() { insert_new(Op::return_, 0, 0, {}, {}); }
  // if (condition) exit target(values)
  void exit_if(Value condition, Construct& target, std::span<const Value> values = {});

  // For an instruction that exists and is at the cursor: an equal value that is simpler or was seen earlier, or
  // else the instruction itself, which later ones may now reuse.
  Value simplify(Instr& instr);

 private:
  Instr* insert_new(Op op, unsigned bits, unsigned components, std::span<const Value> operands, Immediates immediates);
  Construct& begin(Op op, std::span<const Value> operands);
  void place(Instr& instr);
  Value reuse(const Expression& expression);

  Shader& shader_;
  Cursor cursor_;
  ValueTable seen_;
  unsigned fold_depth_ = 0;
};

// Positional immediates from enumerations and numbers.
template <typename... T>
constexpr Immediates immediates(T... values) {
  return {static_cast<uint32_t>(values)...};
}

}  // namespace scoria::ir
