// Fuses a product into the sums that use it, where the multiplication can then go.
#include <tuple>

#include "ir/passes/optimize/passes.h"
#include "ir/passes/rewrite.h"

namespace scoria::ir {
namespace {

bool is_contractible_sum(const Instr& instr) {
  return (instr.op == Op::fadd || instr.op == Op::fsub) && !instr.exact && instr.operand(0) != instr.operand(1);
}

bool is_contractible_product(const Instr& instr) {
  if (instr.op != Op::fmul || instr.exact || instr.bits == 16) return false;
  for (const Use& use : instr.uses()) {
    if (!is_contractible_sum(*use.user())) return false;
  }
  return true;
}

// Of two products in one sum, the higher is fused. A loop-carried factor then waits for one operation, not two; and a
// dot product becomes a chain that starts from its first term.
auto preference(const Instr& product) {
  const bool is_carried = product.operand(0)->op == Op::header_phi || product.operand(1)->op == Op::header_phi;
  return std::tuple(product.has_one_use(), is_carried, product.id);
}

Value fuse(Builder& b, const Instr& sum, size_t product_index) {
  Value left = sum.operand(product_index)->operand(0);
  Value right = sum.operand(product_index)->operand(1);
  Value addend = sum.operand(1 - product_index);
  if (sum.op == Op::fsub) {
    Value& negated = product_index == 0 ? addend : right;
    negated = b.fneg(negated);
  }
  return b.ffma(left, right, addend);
}

}  // namespace

bool contract_fma(Shader& shader, Impl& impl) {
  std::vector<bool> fusable(shader.id_count());
  const auto is_fusable = [&](Value value) { return value->op == Op::fmul && fusable[value->id]; };
  return rewrite_each(shader, impl, [&](Builder& b, Instr& instr) {
    if (is_contractible_product(instr)) fusable[instr.id] = true;
    if (!is_contractible_sum(instr)) return false;
    Value first = instr.operand(0);
    Value second = instr.operand(1);
    if (!is_fusable(first) && !is_fusable(second)) return false;
    const bool takes_second = !is_fusable(first) || (is_fusable(second) && preference(*second) > preference(*first));
    Instr& product = takes_second ? *second : *first;
    // A product that serves as an addend has to be computed anyway.
    if (Value addend = takes_second ? first : second; is_fusable(addend)) fusable[addend->id] = false;
    replace(instr, fuse(b, instr, takes_second));
    if (!product.is_used()) remove(product);
    return true;
  });
}

}  // namespace scoria::ir
