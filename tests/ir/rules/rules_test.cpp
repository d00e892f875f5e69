// Checks each algebraic rule against ir/evaluate, on seeded instances of its own pattern.
#include <algorithm>
#include <cmath>
#include <random>
#include <set>

#include "ir/builder.h"
#include "ir/evaluate.h"
#include "ir/rules/apply.h"
#include "ir/rules/rule.h"
#include "ir/text/print.h"
#include "ir/validate.h"
#include "tests/ir/pass_check.h"

namespace scoria::ir::rules {
namespace {

using Random = std::mt19937_64;

template <typename T, size_t Count>
T pick(Random& random, const T (&choices)[Count]) {
  return choices[random() % Count];
}

uint64_t plain_float(Random& random, unsigned bits) {
  return encode_float(bits, pick(random, {-7.0, -0.75, 0.3, 1.0, 3.0, 10.0}));
}

uint64_t edge_number(Random& random, unsigned bits) {
  const uint64_t sign = uint64_t{1} << (bits - 1);
  const uint64_t as_float =
      bits < 16 ? 0 : encode_float(bits, pick(random, {1.0, -1.0, 0.25, -8.0, 2.5, 6e4, 0x1p127, HUGE_VAL, -HUGE_VAL}));
  const uint64_t numbers[] = {0,        1,        ~uint64_t{0},  sign,     sign - 1, random() % 8,
                              as_float, as_float, random() % 70, random(), random(), sign >> random() % bits};
  return pick(random, numbers) & bit_mask(bits);
}

bool gives_float(Op op) { return info(op).signature == Signature::floating || op == Op::f2f; }

// The widths that an operation's result may have.
std::vector<unsigned> result_widths(Op op) {
  switch (info(op).signature) {
    case Signature::logic:
    case Signature::select: return {1, 8, 16, 32, 64};
    case Signature::equality:
    case Signature::integer_compare:
    case Signature::float_compare: return {1};
    case Signature::floating:
    case Signature::integer_to_float:
    case Signature::float_to_float: return {16, 32, 64};
    case Signature::count:
    case Signature::unpack: return {32};
    case Signature::pack: return {64};
    default: return {8, 16, 32, 64};
  }
}

// A rule's pattern as instructions, with random widths and constants. Its other variables are parameters.
class Instance {
 public:
  Instance(const Rule& rule, Random& random) : rule_(rule), random_(random) {
    root_ = make(rule.from.root(), pick_from(result_widths(rule.from.root().op)));
  }

  unsigned bits() const { return root_->bits; }

  // Returns false if the widths that were picked do not fit together, or the rule's condition does not hold.
  bool check() {
    if (!root_) return false;
    Builder b(shader_, Cursor::at_end(impl_.body));
    b.inexact_rules = rule_.holds != Holds::always;
    Value replacement = apply(b, Expression::of(*root_), rule_);
    if (!replacement) return false;
    b.return_();
    // The entry point may have no parameters, so it is another function.
    shader_.entry_point = 1;
    Builder(shader_, Cursor::at_end(shader_.functions.emplace_back().impl.body)).return_();
    validate(shader_);
    INFO(print_shader(shader_));
    REQUIRE(replacement->bits == root_->bits);
    for (int trial = 0; trial < 24; ++trial) compare(*replacement);
    return true;
  }

 private:
  unsigned pick_from(const std::vector<unsigned>& widths) { return widths[random_() % widths.size()]; }
  uint64_t number(unsigned bits) {
    return rule_.holds == Holds::always ? edge_number(random_, bits) : plain_float(random_, bits);
  }

  std::array<unsigned, 3> operand_widths(Op op, unsigned bits) {
    const auto any_of = [&](Op like) {
      const unsigned width = pick_from(result_widths(like));
      return std::array{width, width, width};
    };
    switch (info(op).signature) {
      case Signature::shift: return {bits, 32};
      case Signature::select: return {1, bits, bits};
      case Signature::pack: return {32, 32};
      case Signature::unpack: return {64};
      case Signature::equality: return any_of(Op::iand);
      case Signature::integer:
      case Signature::logic:
      case Signature::floating: return {bits, bits, bits};
      default: return any_of(is_float_arithmetic(op) ? Op::fadd : Op::iadd);
    }
  }

  Value make(const Node& node, unsigned bits) {
    if (node.kind == Node::Kind::integer) return shader_.constant(bits, node.number);
    if (node.kind == Node::Kind::real) return shader_.constant(bits, encode_float(bits, node.number));
    if (node.kind == Node::Kind::operation) return make_operation(node, bits);
    Value& value = variables_[node.number];
    if (!value) {
      value = node.kind == Node::Kind::any ? shader_.add_parameter(impl_, bits) : shader_.constant(bits, number(bits));
    }
    return value->bits == bits ? value : nullptr;
  }

  Value make_operation(const Node& node, unsigned bits) {
    if (std::ranges::count(result_widths(node.op), bits) == 0) return nullptr;
    const auto widths = operand_widths(node.op, bits);
    std::vector<Value> operands;
    for (const Node* operand = node.first_operand(); operand != node.next_operand();
         operand = operand->next_operand()) {
      Value value = make(*operand, widths[operands.size()]);
      if (!value) return nullptr;
      operands.push_back(value);
    }
    Instr* instr = shader_.create(node.op, bits, 1, operands);
    insert(*instr, Cursor::at_end(impl_.body));
    return instr;
  }

  uint64_t value_of(const Instr& value) const {
    if (value.is_constant()) return value.literal();
    if (value.op == Op::parameter) return arguments_[value.get(Imm::index)];
    std::array<uint64_t, 3> operands = {};
    for (const Use& use : value.operands) operands[use.index()] = value_of(*use.def());
    return evaluate(value.op, value.bits, value.operand(0)->bits, operands[0], operands[1], operands[2]);
  }

  void compare(const Instr& replacement) {
    arguments_.clear();
    for (Value parameter : impl_.parameters) arguments_.push_back(number(parameter->bits));
    const uint64_t before = value_of(*root_);
    const uint64_t after = value_of(replacement);
    if (before == after) return;
    REQUIRE(gives_float(root_->op));
    const double expected = decode_float(bits(), before);
    const double actual = decode_float(bits(), after);
    if (rule_.holds == Holds::always) {
      REQUIRE((std::isnan(expected) && std::isnan(actual)));
    } else {
      const int fraction_bits = bits() == 16 ? 10 : bits() == 32 ? 23 : 52;
      REQUIRE(std::fabs(actual - expected) <= 2 * std::ldexp(std::fabs(expected), -fraction_bits));
    }
  }

  const Rule& rule_;
  Random& random_;
  Shader shader_;
  Impl& impl_ = shader_.functions.emplace_back().impl;
  std::array<Value, variable_count> variables_ = {};
  std::vector<uint64_t> arguments_;
  Value root_ = nullptr;
};

TEST_CASE("every rule applies somewhere, and keeps the bits, or the value if it is inexact") {
  Random random(1);
  for (size_t index = 0; index < all().size(); ++index) {
    const Rule& rule = all()[index];
    INFO("rule ", index, ", for ", std::string(info(rule.from.root().op).name));
    std::set<unsigned> widths;
    int applied = 0;
    for (int attempt = 0; attempt < 2000 && applied < 48; ++attempt) {
      Instance instance(rule, random);
      if (!instance.check()) continue;
      ++applied;
      widths.insert(instance.bits());
    }
    CHECK(applied >= 8);
    if (!rule.when && info(rule.from.root().op).signature == Signature::integer) CHECK(widths.size() == 4);
  }
}

// Whether the subtree folds to a constant.
bool is_constant(const Node& node) {
  return std::none_of(&node, node.next_operand(), [](const Node& part) { return part.kind == Node::Kind::any; });
}

TEST_CASE("no rule brings in an operation that a target may lack") {
  const std::set<Op> universal = {Op::iadd, Op::isub, Op::iand, Op::ior,  Op::ixor, Op::inot,  Op::ishl,
                                  Op::ushr, Op::ieq,  Op::ine,  Op::ilt,  Op::ige,  Op::ult,   Op::uge,
                                  Op::feq,  Op::fne,  Op::fadd, Op::fsub, Op::fmul, Op::select};
  for (const Rule& rule : all()) {
    for (const Node& node : std::span(rule.to.nodes).first(rule.to.root().size)) {
      if (node.kind != Node::Kind::operation || is_constant(node) || universal.contains(node.op)) continue;
      CHECK(std::ranges::count(rule.from.nodes, node.op, &Node::op) > 0);
    }
  }
}

}  // namespace
}  // namespace scoria::ir::rules
