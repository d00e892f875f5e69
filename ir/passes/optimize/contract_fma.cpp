// Fuses a product into the sums that use it, where the multiplication can then go.
#include <tuple>

#include "ir/passes/optimize/passes.h"
#include "ir/passes/rewrite.h"

namespace scoria::ir {
namespace {

bool is_contractible_sum(const Instr& instr) {
  return (instr.op == Op::fadd || instr.op == Op::fsub) && !instr.exact && instr.bits != 16 &&
         instr.operand(0) != instr.operand(1);
}

bool is_contractible_product(const Instr& instr) {
  if (instr.op != Op::fmul || instr.exact) return false;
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

// Whether `value` is a product, or a short chain of ffma that starts from one, that serves only one sum in `block`.
bool is_chain(Value value, const Block* block) {
  for (size_t i = 0; i < max_components; ++i, value = value->operand(2)) {
    if (value->exact || !value->has_one_use() || value->block != block) return false;
    if (value->op != Op::ffma) return value->op == Op::fmul;
  }
  return false;
}

// An accumulator stays at the end of a chain, so that a loop or a long sum waits for one addition at each step.
bool may_accumulate(const Instr& value, const Block* block) {
  const bool is_sum = value.op == Op::fadd || value.op == Op::fsub || value.op == Op::ffma;
  return value.op == Op::header_phi || value.op == Op::phi || (is_sum && value.block == block);
}

// addend + chain, or addend - chain, with the addend at the chain's start.
Value start_from(Builder& b, Value addend, const Instr& chain, bool subtracts) {
  if (chain.op == Op::ffma) addend = start_from(b, addend, *chain.operand(2), subtracts);
  return b.ffma(chain.operand(0), subtracts ? b.fneg(chain.operand(1)) : chain.operand(1), addend);
}

void remove_if_unused(Value chain) {
  while (chain && !chain->is_used()) {
    Value rest = chain->op == Op::ffma ? chain->operand(2) : nullptr;
    remove(*chain);
    chain = rest;
  }
}

void fuse(Builder& b, Instr& sum, size_t chain_index) {
  Value chain = sum.operand(chain_index);
  Value addend = sum.operand(1 - chain_index);
  if (sum.op == Op::fsub && chain_index == 0) addend = b.fneg(addend);
  replace(sum, start_from(b, addend, *chain, sum.op == Op::fsub && chain_index == 1));
  remove_if_unused(chain);
}

class Contraction {
 public:
  explicit Contraction(const Shader& shader) : fusable_(shader.id_count()) {}

  bool operator()(Builder& b, Instr& instr) {
    if (is_contractible_product(instr)) fusable_[instr.id] = true;
    return is_contractible_sum(instr) && (fuse_product(b, instr) || fuse_chain(b, instr));
  }

 private:
  bool is_fusable(Value value) const { return value->op == Op::fmul && fusable_[value->id]; }

  bool fuse_product(Builder& b, Instr& sum) {
    Value first = sum.operand(0);
    Value second = sum.operand(1);
    if (!is_fusable(first) && !is_fusable(second)) return false;
    const bool takes_second = !is_fusable(first) || (is_fusable(second) && preference(*second) > preference(*first));
    // A product that serves as an addend has to be computed anyway.
    if (Value addend = takes_second ? first : second; is_fusable(addend)) fusable_[addend->id] = false;
    fuse(b, sum, takes_second ? 1 : 0);
    return true;
  }

  // a * b + c * d + e needs no multiplication or addition of its own, if it starts from e.
  static bool fuse_chain(Builder& b, Instr& sum) {
    for (const size_t index : {0, 1}) {
      if (!is_chain(sum.operand(index), sum.block) || may_accumulate(*sum.operand(1 - index), sum.block)) continue;
      fuse(b, sum, index);
      return true;
    }
    return false;
  }

  std::vector<bool> fusable_;  // By id.
};

}  // namespace

bool contract_fma(Shader& shader, Impl& impl) { return rewrite_each(shader, impl, Contraction(shader)); }

}  // namespace scoria::ir
