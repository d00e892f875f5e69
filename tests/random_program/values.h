// Writes one function's instructions, raw so that the folder sees them later, and knows which values are in scope.
#pragma once

#include "ir/builder.h"
#include "tests/random_program/plan.h"

namespace scoria::random_program {

using ir::Op;
using ir::Space;
using ir::Value;

struct Kind {
  unsigned bits = 32;
  // It may be a NaN whose bits are unspecified, so only float operations may read it.
  bool is_float = false;
  // It is the same in the whole workgroup, provided that the whole workgroup runs its definition together.
  bool uniform = false;

  bool operator==(const Kind&) const = default;
};

struct Sample {
  Value value = nullptr;
  Kind kind;
};

class Values {
 public:
  Values(Plan& program_plan, ir::Impl& impl);

  Plan& plan;
  Random& random;
  ir::Builder builder;  // For control flow, which it does not fold.

  Value emit(Op op, unsigned bits, const std::vector<Value>& operands, ir::Immediates immediates = {},
             unsigned components = 1);
  Value alu(Op op, const std::vector<Value>& operands);
  Value alu(Op op, Value a, uint64_t literal) { return alu(op, {a, builder.constant(a->bits, literal)}); }
  Value u32(uint32_t literal) { return builder.u32(literal); }
  Value variable_pointer(uint32_t variable);
  Value buffer_pointer(Binding binding, Value index = nullptr);
  Value element(Space space, Value pointer, Value index, uint32_t stride, uint32_t length = 0);
  Value offset(Space space, Value pointer, uint32_t bytes);
  Value load(Space space, Value pointer, unsigned bits, ir::Access access = ir::Access::plain);
  void store(Space space, Value pointer, Value value);

  Value built_in(ir::SystemValue which, unsigned component = 0);
  // Counted over the whole dispatch, from 0.
  Value workgroup_number();
  Value invocation_number() const { return invocation_number_; }

  unsigned random_bits(bool is_float = false);
  Kind random_kind();
  // A value that fits the kind: one in scope, or a new one. Its own kind may be stricter.
  Sample sample(Kind kind);
  Value pick(Kind kind) { return sample(kind).value; }
  // A value that comes straight from the program's inputs.
  Sample fresh(Kind kind);
  Value affine();
  // Some 32-bit value from 0 to `mask`.
  Value small(uint32_t mask, bool uniform = false) { return alu(Op::iand, pick({.uniform = uniform}), mask); }
  Value condition(bool uniform);

  void offer(Sample sample) { pool_.push_back(sample); }
  size_t scope_mark() const { return pool_.size(); }
  // Observes what has been offered since the mark, and forgets it.
  void close_scope(size_t mark);
  // Makes the program's result depend on the values.
  void observe(std::span<const Sample> samples);

 private:
  Value number_in_grid(ir::SystemValue id, const std::array<uint32_t, 3>& scale);
  Value push_constant(unsigned bits);
  Value any_built_in(bool uniform);
  Value canonical(Value real);

  std::vector<Sample> pool_;
  Value invocation_number_;
};

}  // namespace scoria::random_program
