// Loop-invariant code motion. An instruction's level is the number of loops round it, and it can stand at the
// deepest level of its operands. One sweep in program order moves whole chains.
#include <algorithm>

#include "ir/passes/optimize/cost.h"
#include "ir/passes/optimize/passes.h"
#include "ir/passes/optimize/restructure.h"

namespace scoria::ir {
namespace {

// A hoisted value is live through its whole loop, so each takes a register or a spill slot there.
constexpr int max_live_values = 80;
// Conditional code may never have run. This is how much of it one loop may have run beforehand.
constexpr unsigned max_speculated_cost = 160;

struct Loop {
  Construct* construct = nullptr;
  uint32_t branch_depth = 0;  // The number of ifs round it.
  int live_values = 0;
  unsigned speculated_cost = 0;
};

struct Facts {
  uint32_t level = 0;
  uint32_t uses_in_loop = 0;  // Of a hoisted value, in the loop that it now stands before.
};

class Hoister {
 public:
  explicit Hoister(const Shader& shader) : shader_(shader) {}

  bool changed() const { return changed_; }

  void sweep(const Block& block) {
    for (Instr& instr : block.instrs()) {
      if (Construct* construct = instr.as_construct()) {
        sweep_construct(*construct);
      } else if (!loops_.empty()) {
        facts_[instr.id].level = loops_.size();
        if (instr.is_speculatable()) try_to_hoist(instr);
      }
    }
  }

 private:
  void sweep_construct(Construct& construct) {
    if (construct.op == Op::loop) {
      facts_.resize(shader_.id_count());
      loops_.push_back({&construct, branch_depth_});
      for (Value phi : construct.header_phis) facts_[phi->id].level = loops_.size();
    }
    branch_depth_ += construct.op == Op::if_;
    for (const Block& arm : construct.blocks()) sweep(arm);
    branch_depth_ -= construct.op == Op::if_;
    if (construct.op == Op::loop) loops_.pop_back();
    if (loops_.empty()) return;
    for (Value phi : construct.phis) facts_[phi->id].level = loops_.size();
  }

  void try_to_hoist(Instr& instr) {
    uint32_t level = 0;
    for (const Use& use : instr.operands) level = std::max(level, facts_[use.def()->id].level);
    // An extract goes wherever its load went.
    while (level < loops_.size() && instr.op != Op::extract && !has_room(loops_[level], instr)) ++level;
    if (level < loops_.size()) hoist(instr, level);
  }

  unsigned speculated_cost(const Loop& loop, const Instr& instr) const {
    if (loop.branch_depth == branch_depth_) return 0;
    // An invariant load is cheap beside the checks that it takes with it.
    return instr.is_load() ? instr.components : run_cost(instr);
  }

  bool has_room(const Loop& loop, const Instr& instr) const {
    const auto is_last_use = [&](const Use& use) { return facts_[use.def()->id].uses_in_loop == 1; };
    return (loop.live_values < max_live_values || std::ranges::any_of(instr.operands, is_last_use)) &&
           loop.speculated_cost + speculated_cost(loop, instr) <= max_speculated_cost;
  }

  void hoist(Instr& instr, uint32_t level) {
    changed_ = true;
    Loop& loop = loops_[level];
    for (const Use& use : instr.operands) {
      Facts& operand = facts_[use.def()->id];
      if (operand.level == level && operand.uses_in_loop != 0 && --operand.uses_in_loop == 0) --loop.live_values;
    }
    const Expression expression = Expression::of(instr);
    Value hoisted = hoisted_.find(expression, *loop.construct->block);
    if (!hoisted) {
      hoisted = &instr;
      move(instr, Cursor::before(*loop.construct));
      hoisted_.add(expression, &instr);
      facts_[instr.id].level = level;
      loop.speculated_cost += speculated_cost(loop, instr);
    }
    uint32_t& uses = facts_[hoisted->id].uses_in_loop;
    loop.live_values += uses == 0 && instr.is_used();
    for (const Use* use = instr.first_use; use; use = use->next()) ++uses;
    if (hoisted == &instr) return;
    hoisted->exact |= instr.exact;
    replace(instr, hoisted);
  }

  const Shader& shader_;
  std::vector<Loop> loops_;   // From the outermost in.
  std::vector<Facts> facts_;  // By id, once there is a loop.
  uint32_t branch_depth_ = 0;
  ValueTable hoisted_;  // Equal values from different arms meet here.
  bool changed_ = false;
};

}  // namespace

bool hoist_invariants(Shader& shader, Impl& impl) {
  Hoister hoister(shader);
  hoister.sweep(impl.body);
  return hoister.changed();
}

}  // namespace scoria::ir
