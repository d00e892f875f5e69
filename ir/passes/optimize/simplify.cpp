// One sweep in program order. Operands come before their users, so each instruction meets them already simplified.
#include <utility>

#include "ir/passes/optimize/passes.h"
#include "ir/passes/optimize/quotients.h"
#include "ir/passes/optimize/tidy_control_flow.h"

namespace scoria::ir {
namespace {

class Simplifier {
 public:
  Simplifier(Shader& shader, Impl& impl, SimplifyOptions options)
      : b_(shader, Cursor::at_start(impl.body)), options_(options) {}

  bool changed() const { return changed_ || tidier_.changed(); }

  void sweep(Block& block) {
    for (Instr* instr = block.first; instr;) {
      if (Construct* construct = instr->as_construct()) {
        tidier_.enter(*construct);
        for (Block& arm : construct->blocks()) sweep(arm);
        instr = tidier_.leave(*construct);
      } else {
        simplify(*std::exchange(instr, instr->next));
      }
    }
  }

 private:
  void simplify(Instr& instr) {
    if (!instr.is_mergeable()) return;
    const auto first_operand = [&] { return instr.operands.empty() ? nullptr : instr.operand(0); };
    Value first = first_operand();
    b_.advance_to_replace(instr);
    b_.inexact_rules = options_.inexact_rules && !is_rounded_quotient(instr);
    Value simpler = b_.simplify(instr);
    changed_ |= simpler != &instr || first != first_operand();
    if (simpler != &instr) replace(instr, simpler);
  }

  Builder b_;
  SimplifyOptions options_;
  ControlFlowTidier tidier_{b_};
  bool changed_ = false;
};

}  // namespace

bool simplify(Shader& shader, Impl& impl, SimplifyOptions options) {
  Simplifier simplifier(shader, impl, options);
  simplifier.sweep(impl.body);
  return simplifier.changed();
}

}  // namespace scoria::ir
