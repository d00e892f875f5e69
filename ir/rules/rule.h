// The form of an algebraic rule, and the vocabulary in which the tables beside this file write them.
//
// A rule must make its expression simpler, or move a constant outwards, so that rewriting ends. The rules also run
// after lower_alu, so a replacement uses only the operations of its pattern and those that every target has: add,
// subtract, logic, left and unsigned shifts, compare, select and float multiply. Operations on constants fold away.
#pragma once

#include <array>
#include <cstdint>

#include "ir/ir.h"

namespace scoria::ir::rules {

struct Node {
  enum class Kind : uint8_t {
    operation,
    any,       // Binds a value to the variable `number`. Where a variable recurs, so must its value.
    constant,  // The same, for constants only.
    integer,   // `number`, at the width of its place.
    real,      // The same, as a float.
  };

  Kind kind = Kind::any;
  Op op = Op::constant;
  int8_t number = 0;
  uint8_t size = 1;  // Of its subtree.

  constexpr const Node* first_operand() const { return this + 1; }
  constexpr const Node* next_operand() const { return this + size; }
};

// An expression tree in prefix order. Only its root is also tried with commutative operands swapped, and the builder
// puts their constants last.
struct Pattern {
  constexpr Pattern(Node::Kind kind, int number) : nodes{{{kind, Op::constant, static_cast<int8_t>(number)}}} {}
  constexpr Pattern(int integer) : Pattern(Node::Kind::integer, integer) {}
  constexpr Pattern(double whole) : Pattern(Node::Kind::real, static_cast<int>(whole)) {}
  constexpr Pattern(Op op, std::initializer_list<Pattern> operands) : nodes{{{Node::Kind::operation, op}}} {
    for (const Pattern& operand : operands) {
      for (size_t i = 0; i < operand.root().size; ++i) nodes[nodes[0].size++] = operand.nodes[i];
    }
  }

  constexpr const Node& root() const { return nodes[0]; }

  std::array<Node, 8> nodes;
};

inline constexpr Pattern x(Node::Kind::any, 0), y(Node::Kind::any, 1), z(Node::Kind::any, 2), w(Node::Kind::any, 3);
inline constexpr Pattern k(Node::Kind::constant, 4), m(Node::Kind::constant, 5), n(Node::Kind::constant, 6);
inline constexpr size_t variable_count = 7;

#define ALU(name, count, ...)                                                             \
  template <typename... Operands>                                                         \
  requires(sizeof...(Operands) == (count)) constexpr Pattern name(Operands... operands) { \
    return {Op::name, {Pattern(operands)...}};                                            \
  }
#define OP(...)
#include "ir/opcodes.def"
#undef ALU
#undef OP

// What a pattern found.
struct Match {
  unsigned bits = 0;         // Of the root,
  unsigned source_bits = 0;  // and of its first operand.
  std::array<Value, variable_count> values = {};

  const Instr& operator[](const Pattern& variable) const { return *values[variable.root().number]; }
};

enum class Holds : uint8_t {
  always,            // It gives the same bits, but for which NaN.
  unless_exact,      // It may round differently.
  for_plain_floats,  // Besides, it may lose an infinity, a NaN or the sign of a zero.
};

struct Rule {
  using Condition = bool (*)(const Match&);

  constexpr Rule(Pattern pattern, Pattern replacement, Condition condition = nullptr)
      : Rule(pattern, replacement, Holds::always, condition) {}
  constexpr Rule(Pattern pattern, Pattern replacement, Holds float_rules, Condition condition = nullptr)
      : from(pattern), to(replacement), holds(float_rules), when(condition) {}

  Pattern from;
  Pattern to;
  Holds holds;
  Condition when;
};

}  // namespace scoria::ir::rules
