// Follows dependences backwards from the invariant outputs, visiting each instruction at most once. A load depends on
// every store that may reach its variable, wherever that stands.
#include <algorithm>
#include <utility>

#include "ir/analysis/pointer_origins.h"
#include "ir/passes/io/passes.h"
#include "ir/walk.h"

namespace scoria::ir {
namespace {

bool is_invariant_output(const Variable& variable) {
  return !variable.removed && variable.space == Space::output && variable.invariant;
}

// The memory in which a value travels within one invocation.
bool is_followed(Space space) { return space == Space::private_ || space == Space::output; }

class Propagation {
 public:
  Propagation(const Shader& shader, const Impl& impl)
      : origins_(shader, impl), stores_(shader.variables.size()), reached_(shader.id_count()) {
    for_each_instr(impl.body, [&](Instr& instr) {
      if (instr.op == Op::return_) returns_.push_back(&instr);
      if (instr.op != Op::store || !is_followed(instr.space())) return;
      const std::optional<uint32_t> variable = origins_[instr.operand(0)].variable;
      (variable ? stores_[*variable] : stores_to_any(instr.space())).push_back(&instr);
      all_stores(instr.space()).push_back(&instr);
    });
  }

  void reach_stores(Space space, std::optional<uint32_t> variable) {
    reach_all(variable ? stores_[*variable] : all_stores(space));
    reach_all(stores_to_any(space));
  }

  bool run() {
    bool changed = false;
    while (!pending_.empty()) {
      Instr& instr = *pending_.back();
      pending_.pop_back();
      if (is_float_arithmetic(instr.op)) changed |= !std::exchange(instr.exact, true);
      reach_sources(instr);
    }
    return changed;
  }

 private:
  using Instrs = std::vector<Instr*>;

  Instrs& stores_to_any(Space space) { return stores_to_any_[space == Space::output]; }
  Instrs& all_stores(Space space) { return all_stores_[space == Space::output]; }

  void reach(Instr* instr) {
    if (!instr || reached_[instr->id]) return;
    reached_[instr->id] = true;
    pending_.push_back(instr);
  }

  // Empties the list, so that doing it again costs nothing.
  void reach_all(Instrs& instrs) {
    for (Instr* instr : std::exchange(instrs, {})) reach(instr);
  }

  // Whether an instruction runs depends on the constructs round it, and on the returns.
  void reach_control(const Instr& instr) {
    reach(instr.block->parent);
    reach_all(returns_);
  }

  void reach_sources(Instr& instr) {
    if (instr.op == Op::phi || instr.op == Op::header_phi) return reach_incoming(static_cast<Phi&>(instr));
    if (instr.op != Op::loop) {
      for (const Use& use : instr.operands) reach(use.def());
    }
    if (instr.op == Op::load && is_followed(instr.space())) {
      reach_stores(instr.space(), origins_[instr.operand(0)].variable);
    }
    if (instr.op == Op::store || instr.has(trait::construct | trait::terminator | trait::convergent)) {
      reach_control(instr);
    }
    if (const Construct* construct = instr.as_construct()) {
      for (const Jump* exit : construct->exits) reach_control(*exit);
    }
  }

  void reach_incoming(const Phi& phi) {
    Construct& construct = *phi.construct;
    const uint32_t index = phi.get(Imm::index);
    reach(&construct);
    if (phi.op == Op::phi) {
      for (const Jump* exit : construct.exits) reach(exit->operand(index));
      return;
    }
    reach(construct.operand(index));
    if (const Instr* last = construct.body().last; last->op == Op::repeat) reach(last->operand(index));
  }

  PointerOrigins origins_;
  std::vector<Instrs> stores_;           // By variable.
  std::array<Instrs, 2> stores_to_any_;  // Whose variable is not known.
  std::array<Instrs, 2> all_stores_;
  Instrs returns_;
  std::vector<bool> reached_;  // By id.
  Instrs pending_;
};

}  // namespace

bool propagate_invariant(Shader& shader, Impl& impl) {
  if (std::ranges::none_of(shader.variables, is_invariant_output)) return false;
  Propagation propagation(shader, impl);
  for (uint32_t variable = 0; variable < shader.variables.size(); ++variable) {
    if (is_invariant_output(shader.variables[variable])) propagation.reach_stores(Space::output, variable);
  }
  return propagation.run();
}

}  // namespace scoria::ir
