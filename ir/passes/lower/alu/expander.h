// Builds ALU operations for a target, expanding those that it lacks. An expansion builds through the Expander too, so
// it may use any operation that is simpler than its own.
#pragma once

#include "ir/builder.h"
#include "ir/passes/lowering_options.h"

namespace scoria::ir::alu {

struct Operation {
  Op op = Op::constant;
  unsigned bits = 0;  // Of the result.
  Value a = nullptr;
  Value b = nullptr;
  Value c = nullptr;
};

enum class Integers : uint8_t {
  any_width,
  words_only,  // Of the 64-bit operations, the target has only pack_64 and the unpacks.
};

class Expander {
 public:
  Expander(Builder& builder, const AluOptions& options, Integers integers = Integers::any_width)
      : builder_(builder), options_(options), integers_(integers) {}

  Builder& builder() const { return builder_; }
  Value build(const Operation& operation);
  // Null if the target can do the operation as it is.
  Value expand(const Operation& operation);

 private:
  Builder& builder_;
  const AluOptions& options_;
  Integers integers_;
};

// An operation on 8 or 16 bits, by one on 32. Null if it is one of those that stay.
Value widen(Expander& e, const Operation& operation);
// A quotient or remainder whose divisor is a constant.
Value divide_by_constant(Expander& e, const Operation& operation);

// An operation on 64 bits, by operations on 32. Null if it is one that the expansions below express by the others.
Value split_in_halves(Expander& e, const Operation& operation);

// For a missing operation of 32 or 64 bits. Each is null if it knows no expansion.
Value expand_integer(Expander& e, const Operation& operation);
Value expand_division(Expander& e, const Operation& operation);
Value expand_conversion(Expander& e, const Operation& operation);
Value expand_transcendental(Expander& e, const Operation& operation);

// No less than the unsigned value, as far as its own instruction shows.
uint64_t upper_bound(const Instr& value);

}  // namespace scoria::ir::alu
