// Comparisons, and what depends on the flag. A user of a condition makes it again if f0 no longer holds it, which
// leaves most booleans unused as values.
#include "backend_intel/compiler/select/selection.h"

namespace scoria::intel {
namespace {

Condition mirrored(Condition condition) {
  using enum Condition;
  return condition == lt ? gt : condition == ge ? le : condition == gt ? lt : condition == le ? ge : condition;
}

struct Test {
  Opcode opcode = Opcode::mov;
  Condition condition = Condition::ne;
  Arg a;
  Arg b;
};

// One instruction that gives the condition.
Test test_of(const Selection& s, const Instr& instr) {
  const auto integers = [&](Condition condition, Type type) {
    return Test{Opcode::cmp, condition, s.operand_of(instr, 0).as(type), s.operand_of(instr, 1).as(type)};
  };
  const auto floats = [&](Condition condition) {
    return Test{Opcode::cmp, condition, float_source(s, instr.operand(0)), float_source(s, instr.operand(1))};
  };
  switch (instr.op) {
    case Op::ieq: return integers(Condition::eq, Type::d);
    case Op::ine: return integers(Condition::ne, Type::d);
    case Op::ilt: return integers(Condition::lt, Type::d);
    case Op::ige: return integers(Condition::ge, Type::d);
    case Op::ult: return integers(Condition::lt, Type::ud);
    case Op::uge: return integers(Condition::ge, Type::ud);
    case Op::flt: return floats(Condition::lt);
    case Op::fge: return floats(Condition::ge);
    case Op::feq: return floats(Condition::eq);
    case Op::fne: return floats(Condition::ne);
    case Op::iand:
    case Op::ior:
    case Op::ixor:
      return {logic_opcode(instr.op), Condition::ne, logic_source(s, instr.operand(0)),
              logic_source(s, instr.operand(1))};
    default: return {.a = s.value(&instr)};
  }
}

void emit_test(Selection& s, Test test, Arg result) {
  if (test.opcode == Opcode::cmp) return compare(s, result, test.condition, test.a, test.b);
  s.emit(test.opcode, result, test.a, test.b).condition = test.condition;
}

}  // namespace

void compare(Selection& s, Arg result, Condition condition, Arg a, Arg b) {
  if (a.is_immediate() && !b.is_immediate()) return compare(s, result, mirrored(condition), b, a);
  s.emit(Opcode::cmp, result.as(a.type), a, b).condition = condition;
  s.flag = {};
}

bool set_flag(Selection& s, const Instr* condition, bool as_scalar) {
  if (condition->op == Op::inot) return !set_flag(s, condition->operand(0), as_scalar);
  if (s.flag.condition == condition && s.flag.is_scalar == as_scalar) return false;
  emit_test(s, test_of(s, *condition), as_scalar ? s.new_scalar() : Arg{});
  s.flag = {condition, as_scalar};
  return false;
}

void choose(Selection& s, Arg result, Arg if_set, Arg if_clear) {
  const bool swaps = if_set.is_immediate() && !if_clear.is_immediate();
  Inst& inst = s.emit(Opcode::sel, result.as(if_set.type), swaps ? if_clear : if_set, swaps ? if_set : if_clear);
  inst.is_predicated = true;
  inst.invert_predicate = swaps;
}

Arg extreme(Selection& s, Condition condition, Type type, Arg a, Arg b) {
  if (a.is_immediate()) std::swap(a, b);
  const Arg result = s.op(Opcode::sel, type, a, b);
  s.last().condition = condition;
  return result;
}

Arg select_condition(Selection& s, const Instr& instr) {
  if (instr.op == Op::select) return select_choice(s, instr);
  if (instr.op == Op::inot) return s.op(Opcode::not_, Type::ud, s.operand_of(instr, 0));
  const Test test = test_of(s, instr);
  const Arg result = s.result_for(test.a, test.b);
  emit_test(s, test, result);
  s.flag = {&instr, result.is_scalar()};
  return result;
}

Arg select_choice(Selection& s, const Instr& instr) {
  const Instr* condition = instr.operand(0);
  Arg if_true = s.operand_of(instr, 1);
  Arg if_false = s.operand_of(instr, 2);
  if (if_true.is_immediate() && if_false == immediate(0)) {
    return s.op(Opcode::and_, Type::ud, logic_source(s, condition), if_true);
  }
  const Arg result = s.result_for(s.value(condition), if_true, if_false);
  if (set_flag(s, condition, result.is_scalar())) std::swap(if_true, if_false);
  choose(s, result, if_true, if_false);
  return result;
}

}  // namespace scoria::intel
