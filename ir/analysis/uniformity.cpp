#include "ir/analysis/uniformity.h"

#include <algorithm>
#include <bit>

#include "ir/analysis/shape_rules.h"
#include "ir/walk.h"

namespace scoria::ir {

// Starts from the best case and weakens it, first in program order and then from a worklist. Each fact can weaken
// only a few times, so the work is linear for a given depth of nesting.
class Uniformity::Solver {
 public:
  Solver(Uniformity& result, LaneGroup group) : result_(result), group_(group) {}

  void solve(const Impl& impl) {
    for (Value parameter : impl.parameters) facts(*parameter).shape = varying_shape;
    for_each_instr(impl.body, [&](const Instr& instr) {
      visit(instr);
      follow_exits();
    });
    while (!worklist_.empty()) {
      const Instr* instr = worklist_.back();
      worklist_.pop_back();
      visit(*instr);
      follow_exits();
    }
  }

 private:
  Facts& facts(const Instr& instr) { return result_.facts_[instr.id]; }

  void weaken(const Instr& value, Shape shape) {
    Shape& known = facts(value).shape;
    const Shape before = known;
    known = join(before, shape);
    // The first visit is in program order, ahead of the users'.
    if (before.kind == Shape::Kind::unreached || known == before) return;
    for (const Use& use : value.uses()) worklist_.push_back(use.user());
  }

  void feed(std::span<const Value> phis, const Instr& source) {
    for (size_t i = 0; i < phis.size(); ++i) weaken(*phis[i], result_.shape(*source.operand(i)));
  }

  void make_divergent(const Construct& construct) {
    if (facts(construct).divergent) return;
    facts(construct).divergent = true;
    newly_divergent_.push_back(&construct);
    // Lanes arrive with different values, or with one value from different iterations.
    for (Value phi : construct.phis) weaken(*phi, varying_shape);
  }

  void visit(const Instr& instr) {
    if (const Construct* construct = instr.as_construct()) {
      feed(construct->header_phis, instr);
      if (instr.op == Op::if_ && !result_.is_uniform(*instr.operand(0))) make_divergent(*construct);
      // With no exit, what follows is dead; it still needs shapes.
      if (construct->exits.empty()) {
        for (Value phi : construct->phis) weaken(*phi, varying_shape);
      }
    } else if (const Jump* jump = instr.as_jump()) {
      feed(instr.op == Op::exit ? jump->target->phis : jump->target->header_phis, instr);
    } else if (instr.bits != 0) {
      weaken(instr, result_shape(instr, result_, group_));
    }
  }

  // An exit from inside a divergent construct takes only some of the lanes.
  void follow(const Jump& exit) {
    bool partial = false;
    for (const Construct* left = exit.block->parent; left != exit.target; left = left->block->parent) {
      partial |= facts(*left).divergent;
      facts(*left).loses_lanes |= partial;
    }
    if (partial) make_divergent(*exit.target);
  }

  void follow_exits() {
    while (!newly_divergent_.empty()) {
      const Construct* construct = newly_divergent_.back();
      newly_divergent_.pop_back();
      for_each_nested(*construct, [&](const Instr& instr) {
        if (instr.op == Op::exit) follow(*instr.as_jump());
      });
    }
  }

  Uniformity& result_;
  LaneGroup group_;
  std::vector<const Construct*> newly_divergent_;
  std::vector<const Instr*> worklist_;
};

Uniformity::Uniformity(const Shader& shader, const Impl& impl, LaneGroup group) : facts_(shader.id_count()) {
  Solver(*this, group).solve(impl);
}

Shape Uniformity::shape(const Instr& value) const {
  if (!value.is_constant()) return facts_[value.id].shape;
  const int zeros = value.bits == 32 ? std::countr_zero(static_cast<uint32_t>(value.literal())) : 0;
  return {Shape::Kind::affine, static_cast<uint8_t>(zeros)};
}

}  // namespace scoria::ir
