#include "ir/passes/optimize/clone.h"

#include <algorithm>

#include "ir/fold.h"
#include "ir/passes/optimize/restructure.h"

namespace scoria::ir {

void Cloner::substitute(const Instr& original, Value copy) {
  if (original.id >= copies_.size()) copies_.resize(shader_.id_count());
  copies_[original.id] = copy;
}

Value Cloner::copy_of(Value original) const {
  return original->id < copies_.size() && copies_[original->id] ? copies_[original->id] : original;
}

void Cloner::clone(const Instr* first, const Instr* end, Cursor cursor) {
  for (const Instr* instr = first; instr != end; instr = instr->next) {
    operands_.clear();
    for (const Use& use : instr->operands) operands_.push_back(copy_of(use.def()));
    if (fold_away(*instr)) continue;
    Instr& copy = clone_alone(*instr);
    copy.exact = instr->exact;
    copy.location = instr->location;
    insert(copy, cursor);
    substitute(*instr, &copy);
    if (const Construct* construct = instr->as_construct()) clone_contents(*construct, *copy.as_construct());
  }
}

bool Cloner::fold_away(const Instr& instr) {
  if (operands_.empty() || !operands_[0]->is_constant()) return false;
  if (instr.op == Op::if_) {
    const Construct& branch = *instr.as_construct();
    return branch.phis.empty() && is_empty(taken_arm(branch, operands_[0]->literal()));
  }
  if (!is_alu(instr.op)) return false;
  Expression expression{instr.op, instr.bits};
  std::ranges::copy(operands_, expression.operands.begin());
  Value constant = fold_constants(shader_, expression);
  if (constant) substitute(instr, constant);
  return constant != nullptr;
}

Instr& Cloner::clone_alone(const Instr& instr) {
  if (const Jump* jump = instr.as_jump()) {
    return *shader_.create_jump(instr.op, *copy_of(jump->target)->as_construct(), operands_);
  }
  return *shader_.create(instr.op, instr.bits, instr.components, operands_, instr.immediates);
}

void Cloner::clone_contents(const Construct& construct, Construct& copy) {
  for (Value phi : construct.phis) substitute(*phi, shader_.add_phi(copy, phi->bits));
  for (Value phi : construct.header_phis) substitute(*phi, shader_.add_header_phi(copy, phi->bits));
  for (size_t i = 0; i < construct.blocks().size(); ++i) {
    clone(construct.arms[i].first, nullptr, Cursor::at_end(copy.arms[i]));
  }
}

}  // namespace scoria::ir
