// Comparisons, the logic of booleans, and selects.
#include <algorithm>

#include "backend_amd/compiler/select/selection.h"

namespace scoria::amd {
namespace {

struct Comparison {
  Op op;
  std::array<Opcode, 2> vector;  // By words.
  Opcode scalar = Opcode::s_nop;
  std::array<Opcode, 2> negated = {};  // For floats, whose negations the IR cannot say otherwise.
};

const Comparison* find_comparison(Op op) {
  using enum Opcode;
  static constexpr Comparison table[] = {
      {Op::ieq, {v_cmp_eq_u32, v_cmp_eq_u64}, s_cmp_eq_u32},
      {Op::ine, {v_cmp_ne_u32, v_cmp_ne_u64}, s_cmp_lg_u32},
      {Op::ilt, {v_cmp_lt_i32, v_cmp_lt_i64}, s_cmp_lt_i32},
      {Op::ige, {v_cmp_ge_i32, v_cmp_ge_i64}, s_cmp_ge_i32},
      {Op::ult, {v_cmp_lt_u32, v_cmp_lt_u64}, s_cmp_lt_u32},
      {Op::uge, {v_cmp_ge_u32, v_cmp_ge_u64}, s_cmp_ge_u32},
      {Op::flt, {v_cmp_lt_f32, v_cmp_lt_f64}, s_nop, {v_cmp_nlt_f32, v_cmp_nlt_f64}},
      {Op::fge, {v_cmp_ge_f32, v_cmp_ge_f64}, s_nop, {v_cmp_nge_f32, v_cmp_nge_f64}},
      {Op::feq, {v_cmp_eq_f32, v_cmp_eq_f64}, s_nop, {v_cmp_neq_f32, v_cmp_neq_f64}},
      {Op::fne, {v_cmp_neq_f32, v_cmp_neq_f64}, s_nop, {v_cmp_eq_f32, v_cmp_eq_f64}},
  };
  const auto* found = std::ranges::find(table, op, &Comparison::op);
  return found == std::end(table) ? nullptr : found;
}

// Sets SCC, if the scalar unit can do it.
bool compare_in_scalar_unit(Selection& s, const Instr& instr) {
  const Comparison* comparison = find_comparison(instr.op);
  if (!comparison || comparison->scalar == Opcode::s_nop || instr.operand(0)->bits == 1) return false;
  const Arg a = s.operand_of(instr, 0);
  const Arg b = s.operand_of(instr, 1);
  if (a.is_vector() || b.is_vector() || (a.size == 2 && instr.op != Op::ieq && instr.op != Op::ine)) return false;
  const Opcode wide = instr.op == Op::ieq ? Opcode::s_cmp_eq_u64 : Opcode::s_cmp_lg_u64;
  s.emit(a.size == 2 ? wide : comparison->scalar, {}, {a, b});
  return true;
}

Arg negation(Selection& s, const Instr& operand) {
  if (info(operand.op).signature != ir::Signature::float_compare || !operand.has_one_use()) {
    return s.mask_op(Opcode::s_not_b32, {s.value(&operand)});
  }
  const Arg a = float_source(s, operand.operand(0));
  return s.op(find_comparison(operand.op)->negated[a.size - 1], {a, float_source(s, operand.operand(1))});
}

Arg logic(Selection& s, const Instr& instr) {
  using enum Opcode;
  const Instr* a = instr.operand(0);
  if (instr.op == Op::inot) return negation(s, *a);
  const Instr* b = instr.operand(1);
  if (instr.op != Op::iand && instr.op != Op::ior) {
    return s.mask_op(instr.op == Op::ieq ? s_xnor_b32 : s_xor_b32, {s.value(a), s.value(b)});
  }
  if (a->op == Op::inot) std::swap(a, b);
  if (b->op != Op::inot) return s.mask_op(instr.op == Op::iand ? s_and_b32 : s_or_b32, {s.value(a), s.value(b)});
  return s.mask_op(instr.op == Op::iand ? s_and_not1_b32 : s_or_not1_b32, {s.value(a), s.operand_of(*b, 0)});
}

}  // namespace

Arg compare(Selection& s, Op op, Arg a, Arg b) { return s.op(find_comparison(op)->vector[a.size - 1], {a, b}); }

Arg choose(Selection& s, Arg mask, Arg if_true, Arg if_false) {
  const Arg result = s.new_vgprs(if_true.size);
  for (unsigned i = 0; i < result.size; ++i) {
    s.emit(Opcode::v_cndmask_b32, result.part(i), {if_false.part(i), if_true.part(i), mask});
  }
  return result;
}

bool set_scc(Selection& s, const Instr* condition) {
  if (condition->op == Op::inot) return !set_scc(s, condition->operand(0));
  if (!compare_in_scalar_unit(s, *condition)) s.mask_op(Opcode::s_and_b32, {s.value(condition), s.exec_mask()});
  return true;
}

Arg select_condition(Selection& s, const Instr& instr) {
  if (instr.op == Op::select) return select_choice(s, instr);
  if (instr.operand(0)->bits == 1) return logic(s, instr);
  if (is_float_arithmetic(instr.op)) {
    return compare(s, instr.op, float_source(s, instr.operand(0)), float_source(s, instr.operand(1)));
  }
  if (compare_in_scalar_unit(s, instr)) {
    return s.mask_op(Opcode::s_cselect_b32, {s.mask_constant(-1), s.mask_constant(0)});
  }
  return compare(s, instr.op, s.operand_of(instr, 0), s.operand_of(instr, 1));
}

Arg select_choice(Selection& s, const Instr& instr) {
  const Arg mask = s.operand_of(instr, 0);
  Arg a = s.operand_of(instr, 1);
  Arg b = s.operand_of(instr, 2);
  if (s.is_uniform(instr.operand(0)) && !a.is_vector() && !b.is_vector()) {
    if (!set_scc(s, instr.operand(0))) std::swap(a, b);
    return s.op(Emitter::sized(Opcode::s_cselect_b32, a.size), {a, b});
  }
  if (instr.bits != 1) return choose(s, mask, a, b);
  return s.mask_op(Opcode::s_or_b32,
                   {s.mask_op(Opcode::s_and_b32, {a, mask}), s.mask_op(Opcode::s_and_not1_b32, {b, mask})});
}

}  // namespace scoria::amd
