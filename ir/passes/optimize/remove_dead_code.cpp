// Mark and sweep. Effects are live, and so is what a live instruction reads or sits in, and the exits of a live
// construct. A store to a private variable is an effect only once something live points into that variable.
#include <optional>
#include <utility>

#include "ir/passes/optimize/passes.h"
#include "ir/passes/optimize/restructure.h"
#include "ir/walk.h"

namespace scoria::ir {
namespace {

// Whether `value` steps through every integer of its width as the loop repeats.
bool is_counter(const Construct& loop, Value value) {
  if (value->op == Op::iadd && value->operand(1)->is_constant()) value = value->operand(0);
  if (value->op != Op::header_phi || value->block != &loop.body()) return false;
  const Instr& next = *back_edge(loop)->operand(value->get(Imm::index));
  return next.op == Op::iadd && next.operand(0) == value && next.operand(1)->is_constant() &&
         next.operand(1)->literal() % 2 == 1;
}

// Whether `instr` leaves the loop unless a counter differs from a fixed bound, or is strictly on one side of it.
bool is_counted_guard(const Construct& loop, const Instr& instr) {
  const Block* leaving = instr.op == Op::if_ ? leaving_arm(*instr.as_construct()) : nullptr;
  if (!leaving) return false;
  const Instr& test = *instr.operand(0);
  const bool stays_if_true = leaving == &leaving->parent->else_block();
  const bool is_strict = stays_if_true ? test.op == Op::ilt || test.op == Op::ult || test.op == Op::ine
                                       : test.op == Op::ige || test.op == Op::uge || test.op == Op::ieq;
  const auto counts_to = [&](Value counter, Value bound) {
    return is_counter(loop, counter) && (bound->is_constant() || encloses(*bound->block, *loop.block));
  };
  return is_strict && (counts_to(test.operand(0), test.operand(1)) || counts_to(test.operand(1), test.operand(0)));
}

bool is_finite(const Construct& loop) {
  if (!back_edge(loop)) return true;
  for (const Instr& instr : loop.body().instrs()) {
    if (is_counted_guard(loop, instr)) return true;
  }
  return false;
}

// The private variable that a store is known to write.
std::optional<uint32_t> stored_variable(const Instr& instr) {
  if (instr.op != Op::store || instr.space() != Space::private_ || instr.access() == Access::volatile_) return {};
  constexpr int max_steps = 16;
  Value pointer = instr.operand(0);
  for (int i = 0; i < max_steps && (pointer->op == Op::ptr_offset || pointer->op == Op::ptr_element); ++i) {
    pointer = pointer->operand(0);
  }
  return pointer->op == Op::variable_ptr ? std::optional(pointer->get(Imm::variable)) : std::nullopt;
}

class Liveness {
 public:
  Liveness(const Shader& shader, const Impl& impl)
      : live_(shader.id_count()), variable_count_(shader.variables.size()) {
    work_.reserve(shader.id_count());
    for_each_instr(impl.body, [&](Instr& instr) { mark_if_effect(instr); });
    while (!work_.empty()) {
      Instr& instr = *work_.back();
      work_.pop_back();
      mark_needs(instr);
    }
  }

  bool has(const Instr& instr) const { return live_[instr.id]; }

 private:
  void mark(Instr* instr) {
    if (!std::exchange(live_[instr->id], true)) work_.push_back(instr);
  }

  void mark_if_effect(Instr& instr) {
    if (const auto variable = stored_variable(instr)) {
      waiting_stores_.resize(variable_count_);
      waiting_stores_[*variable].push_back(&instr);
    } else if (instr.has_side_effects() || instr.op == Op::return_ ||
               (instr.op == Op::loop && !is_finite(*instr.as_construct()))) {
      mark(&instr);
    }
  }

  void mark_needs(Instr& instr) {
    if (instr.block && instr.block->parent) mark(instr.block->parent);
    if (const Construct* construct = instr.as_construct()) {
      for (Jump* exit : construct->exits) mark(exit);
    }
    switch (instr.op) {
      case Op::phi:
      case Op::header_phi: return mark_phi_operands(static_cast<Phi&>(instr));
      case Op::variable_ptr: return mark_stores(instr.get(Imm::variable));
      case Op::loop:
      case Op::exit: return;  // Their operands live and die with the phis.
      default:
        for (const Use& use : instr.operands) mark(use.def());
    }
  }

  void mark_phi_operands(const Phi& phi) {
    Construct& construct = *phi.construct;
    const uint32_t index = phi.get(Imm::index);
    mark(&construct);
    if (phi.op == Op::phi) {
      for (const Jump* exit : construct.exits) mark(exit->operand(index));
    } else {
      mark(construct.operand(index));
      if (const Instr* repeat = back_edge(construct)) mark(repeat->operand(index));
    }
  }

  void mark_stores(uint32_t variable) {
    if (waiting_stores_.empty()) return;
    for (Instr* store : waiting_stores_[variable]) mark(store);
    waiting_stores_[variable].clear();
  }

  std::vector<uint8_t> live_;  // By id.
  std::vector<Instr*> work_;
  size_t variable_count_;
  std::vector<std::vector<Instr*>> waiting_stores_;  // By variable, if there are any.
};

bool drop_dead_phis(std::span<const Value> phis, const Liveness& live) {
  bool changed = false;
  for (Value phi : phis) {
    if (live.has(*phi)) continue;
    drop_phi(*phi);
    changed = true;
  }
  return changed;
}

bool sweep(const Block& block, const Liveness& live) {
  bool changed = false;
  for (Instr& instr : block.instrs()) {
    if (!live.has(instr) && !instr.has(trait::terminator)) {
      remove(instr);
      changed = true;
    } else if (Construct* construct = instr.as_construct()) {
      for (const Block& arm : construct->blocks()) changed |= sweep(arm, live);
      changed |= drop_dead_phis(construct->phis, live);
      changed |= drop_dead_phis(construct->header_phis, live);
      compact_phis(*construct);
    }
  }
  return changed;
}

}  // namespace

bool remove_dead_code(Shader& shader, Impl& impl) { return sweep(impl.body, Liveness(shader, impl)); }

}  // namespace scoria::ir
