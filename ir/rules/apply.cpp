#include "ir/rules/apply.h"

#include <utility>

#include "ir/builder.h"
#include "ir/evaluate.h"
#include "ir/rules/conversion_rules.h"
#include "ir/rules/float_rules.h"
#include "ir/rules/integer_rules.h"
#include "ir/rules/logic_rules.h"

namespace scoria::ir::rules {
namespace {

template <size_t... Sizes>
constexpr auto join(const Rule (&... tables)[Sizes]) {
  const auto rule_at = [&](size_t index) {
    for (const std::span<const Rule> table : {std::span<const Rule>(tables)...}) {
      if (index < table.size()) return &table[index];
      index -= table.size();
    }
    return static_cast<const Rule*>(nullptr);
  };
  return [&]<size_t... Indices>(std::index_sequence<Indices...>) { return std::array{*rule_at(Indices)...}; }
  (std::make_index_sequence<(Sizes + ...)>());
}

constexpr auto rule_table = join(integer_rules, logic_rules, conversion_rules, float_rules);

// One way round in which to try a rule, with enough of its pattern to turn most expressions away at a glance.
struct Candidate {
  static constexpr Op any = Op::return_;  // Which no operand can be.

  uint8_t rule = 0;
  bool swapped = false;
  Op first = any;
  Op second = any;
};

// The candidates for operation `op` are those from starts[op] to starts[op + 1].
struct Index {
  std::array<Candidate, 2 * rule_table.size()> candidates;
  std::array<uint16_t, op_count + 1> starts = {};
};

constexpr Op required_op(const Node& node) { return node.kind == Node::Kind::any ? Candidate::any : node.op; }

constexpr Index make_index() {
  static_assert(rule_table.size() <= UINT8_MAX);
  Index index;
  uint16_t count = 0;
  for (size_t op = 0; op < op_count; ++op) {
    for (uint8_t rule = 0; rule < static_cast<uint8_t>(rule_table.size()); ++rule) {
      const Node& root = rule_table[rule].from.root();
      if (root.op != static_cast<Op>(op)) continue;
      const Op first = required_op(*root.first_operand());
      const Op second =
          info(root.op).operands > 1 ? required_op(*root.first_operand()->next_operand()) : Candidate::any;
      index.candidates[count++] = {rule, false, first, second};
      const bool commutes = (info(root.op).traits & trait::commutative) && second != Op::constant;
      const bool is_symmetric = first == Candidate::any && second == Candidate::any;
      if (commutes && !is_symmetric) index.candidates[count++] = {rule, true, second, first};
    }
    index.starts[op + 1] = count;
  }
  return index;
}

constexpr Index rule_index = make_index();

struct Matcher {
  Match match;
  bool met_exact = false;

  bool matches(const Node& node, Value value) {
    switch (node.kind) {
      case Node::Kind::operation: return value->op == node.op && matches_operation(node, *value);
      case Node::Kind::any: return bind(node, value);
      case Node::Kind::constant: return value->is_constant() && bind(node, value);
      case Node::Kind::integer: return value->is_constant(node.number);
      case Node::Kind::real: return value->is_constant(encode_float(value->bits, node.number));
    }
    return false;
  }

  bool matches_operation(const Node& node, const Instr& instr) {
    met_exact |= instr.exact;
    return matches_operands(node, Expression::of(instr));
  }

  bool matches_operands(const Node& node, const Expression& expression) {
    const Node* operand = node.first_operand();
    for (size_t i = 0; i < info(node.op).operands; ++i, operand = operand->next_operand()) {
      if (!matches(*operand, expression.operands[i])) return false;
    }
    return true;
  }

  bool bind(const Node& variable, Value value) {
    Value& bound = match.values[variable.number];
    if (!bound) bound = value;
    return bound == value;
  }
};

// The width that a literal or a conversion takes as operand `index`, given that of the result.
unsigned operand_bits(Op op, size_t index, unsigned result_bits, Value first) {
  switch (info(op).signature) {
    case Signature::shift: return index == 1 ? 32 : result_bits;
    case Signature::equality:
    case Signature::integer_compare:
    case Signature::float_compare: return index == 1 ? first->bits : 0;
    default: return result_bits;
  }
}

Value build(Builder& b, const Node& node, const Match& match, unsigned bits) {
  switch (node.kind) {
    case Node::Kind::any:
    case Node::Kind::constant: return match.values[node.number];
    case Node::Kind::integer: return b.constant(bits, node.number);
    case Node::Kind::real: return b.float_constant(bits, node.number);
    case Node::Kind::operation: break;
  }
  std::array<Value, 3> operands = {};
  const Node* operand = node.first_operand();
  for (size_t i = 0; i < info(node.op).operands; ++i, operand = operand->next_operand()) {
    operands[i] = build(b, *operand, match, operand_bits(node.op, i, bits, operands[0]));
  }
  return is_conversion(node.op) ? b.convert(node.op, bits, operands[0])
                                : b.alu(node.op, operands[0], operands[1], operands[2]);
}

bool float_rules_allow(const Builder& b, Holds holds, const Matcher& matcher) {
  if (holds == Holds::always) return true;
  if (!b.inexact_rules || b.exact || matcher.met_exact) return false;
  return holds == Holds::unless_exact || !(b.shader().info.preserve_special_floats & matcher.match.source_bits);
}

}  // namespace

std::span<const Rule> all() { return rule_table; }

Value apply(Builder& b, const Expression& expression, const Rule& rule) {
  Matcher matcher{{expression.bits, expression.operands[0]->bits}};
  if (!matcher.matches_operands(rule.from.root(), expression)) return nullptr;
  if (!float_rules_allow(b, rule.holds, matcher) || (rule.when && !rule.when(matcher.match))) return nullptr;
  return build(b, rule.to.root(), matcher.match, expression.bits);
}

Value apply_first(Builder& b, const Expression& expression) {
  const auto op = static_cast<size_t>(expression.op);
  const Op first = expression.operands[0]->op;
  const Op second = expression.operands[1] ? expression.operands[1]->op : Candidate::any;
  for (size_t i = rule_index.starts[op]; i < rule_index.starts[op + 1]; ++i) {
    const Candidate& candidate = rule_index.candidates[i];
    if (candidate.first != first && candidate.first != Candidate::any) continue;
    if (candidate.second != second && candidate.second != Candidate::any) continue;
    Expression oriented = expression;
    if (candidate.swapped) std::swap(oriented.operands[0], oriented.operands[1]);
    if (Value replacement = apply(b, oriented, rule_table[candidate.rule])) return replacement;
  }
  return nullptr;
}

}  // namespace scoria::ir::rules
