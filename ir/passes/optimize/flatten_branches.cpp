// Runs small stretches of conditional code unconditionally, where that costs less than a branch. Works from the
// inside out, so that nested ifs flatten in one sweep.
#include <utility>

#include "ir/passes/optimize/cost.h"
#include "ir/passes/optimize/passes.h"
#include "ir/passes/optimize/restructure.h"

namespace scoria::ir {
namespace {

// What may be run needlessly to save one branch.
class Budget {
 public:
  explicit Budget(bool takes_buffer_loads) : takes_buffer_loads_(takes_buffer_loads) {}

  bool spend(const Instr& instr) {
    if (!takes_buffer_loads_ && instr.is_load() && instr.space() == Space::buffer) return false;
    left_ -= static_cast<int>(run_cost(instr));
    return instr.is_speculatable() && left_ >= 0 && ++count_ <= max_instructions;
  }

  bool spend(const Instr* first, const Instr* end) {
    while (first != end && spend(*first)) first = first->next;
    return first == end;
  }

  bool spend(const Block& block) { return spend(block.first, block.last); }

 private:
  static constexpr int max_instructions = 48;  // Some cost nothing.

  bool takes_buffer_loads_;
  int left_ = 16;
  int count_ = 0;
};

// Of an if with no phis that does nothing in one arm: the other.
Block* only_working_arm(Instr& instr) {
  if (instr.op != Op::if_ || !instr.as_construct()->phis.empty()) return nullptr;
  for (const Block& arm : instr.as_construct()->blocks()) {
    if (is_empty(arm)) return &other_arm(arm);
  }
  return nullptr;
}

bool is_then(const Block& arm) { return &arm == &arm.parent->then_block(); }

class Flattener {
 public:
  Flattener(Shader& shader, Impl& impl, Budget budget)
      : b_(shader, Cursor::at_start(impl.body)), full_budget_(budget) {}

  bool flatten(const Block& block) {
    bool changed = false;
    for (Instr& instr : block.instrs()) {
      Construct* construct = instr.as_construct();
      if (!construct) continue;
      for (const Block& arm : construct->blocks()) changed |= flatten(arm);
      if (instr.op == Op::scope) changed |= dissolve_scope(*construct);
      if (instr.op == Op::if_) changed |= flatten_if(*construct) || merge_nested_if(*construct);
    }
    return flatten_early_exits(block) || changed;
  }

 private:
  bool flatten_if(Construct& branch) {
    Budget budget = full_budget_;
    for (const Block& arm : branch.blocks()) {
      if (!falls_through(arm) || !budget.spend(arm)) return false;
    }
    replace_with_selects(b_, branch);
    return true;
  }

  // if (a) { little; if (b) { work } }  ->  little; if (a && b) { work }
  bool merge_nested_if(Construct& outer) {
    const Block* arm = only_working_arm(outer);
    if (!arm || !falls_through(*arm) || outer.exits.size() != 2 || !arm->last->prev) return false;
    Instr& inner = *arm->last->prev;
    const Block* work = only_working_arm(inner);
    if (!work || !Budget(full_budget_).spend(arm->first, &inner)) return false;
    move_range(arm->first, arm->last, Cursor::before(outer));
    b_.advance_to_replace(inner);
    Value skip = b_.boolean(!is_then(*work));
    inner.operands[0].set(select(*arm, inner.operand(0), skip));
    remove(outer);
    return true;
  }

  // if (c) { little; exit t(x) }; little; exit t(y)  ->  little; little; exit t(c ? x : y)
  bool flatten_early_exits(const Block& block) {
    Jump* last = final_exit(block);
    if (!last) return false;
    bool changed = false;
    Budget budget = full_budget_;
    for (Instr* instr = last->prev; instr;) {
      Instr& current = *std::exchange(instr, instr->prev);
      if (budget.spend(current)) continue;
      const Block* leaving = only_working_arm(current);
      const Jump* early = leaving ? final_exit(*leaving) : nullptr;
      if (!early || early->target != last->target || !budget.spend(*leaving)) break;
      move_range(leaving->first, early, Cursor::before(current));
      b_.advance_to_replace(*last);
      for (Use& use : last->operands) use.set(select(*leaving, early->operand(use.index()), use.def()));
      remove(current);
      changed = true;
    }
    return changed;
  }

  // The first value where `arm` would run, and else the second.
  Value select(const Block& arm, Value taken, Value otherwise) {
    Value condition = arm.parent->operand(0);
    return is_then(arm) ? b_.select(condition, taken, otherwise) : b_.select(condition, otherwise, taken);
  }

  Builder b_;
  Budget full_budget_;
};

}  // namespace

bool flatten_branches(Shader& shader, Impl& impl) { return Flattener(shader, impl, Budget(true)).flatten(impl.body); }

bool flatten_branches_without_loads(Shader& shader, Impl& impl) {
  return Flattener(shader, impl, Budget(false)).flatten(impl.body);
}

}  // namespace scoria::ir
