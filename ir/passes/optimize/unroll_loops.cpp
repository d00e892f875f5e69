// Unrolls loops fully, from the inside out. The loop becomes a scope round the copies of its body, so its exits keep
// their target. `simplify` then removes the last test.
#include "ir/limits.h"
#include "ir/passes/optimize/clone.h"
#include "ir/passes/optimize/passes.h"
#include "ir/passes/optimize/restructure.h"
#include "ir/passes/optimize/trip_count.h"

namespace scoria::ir {
namespace {

class Unroller {
 public:
  explicit Unroller(Shader& shader) : shader_(shader), counter_(shader), cloner_(shader) {}

  bool sweep(const Block& block) {
    bool changed = false;
    for (Instr& instr : block.instrs()) {
      Construct* construct = instr.as_construct();
      if (!construct) continue;
      for (const Block& arm : construct->blocks()) changed |= sweep(arm);
      if (instr.op == Op::loop) changed |= try_to_unroll(*construct);
    }
    return changed;
  }

 private:
  bool try_to_unroll(Construct& loop) {
    if (shader_.id_count() > limits::instructions) return false;
    const auto count = counter_.count(loop);
    if (count) unroll(loop, *count);
    return count.has_value();
  }

  void unroll(Construct& loop, const TripCount& count) {
    Block& body = loop.body();
    Instr* repeat = body.last;
    const Cursor end = Cursor::at_end(body);
    for (uint32_t i = 0; i <= count.repeats; ++i) {
      const Instr& feeder = i == 0 ? loop : *repeat;
      values_.clear();
      for (const Use& use : feeder.operands) values_.push_back(cloner_.copy_of(use.def()));
      for (size_t phi = 0; phi < values_.size(); ++phi) cloner_.substitute(*loop.header_phis[phi], values_[phi]);
      cloner_.clone(body.first, i == count.repeats ? count.last_test->next : repeat, end);
    }
    // Control does not get this far, but the body needs a terminator.
    values_.clear();
    for (Value phi : loop.phis) values_.push_back(shader_.constant(phi->bits, 0));
    insert(*shader_.create_jump(Op::exit, loop, values_), end);
    remove_range(body.first, repeat->next);
    turn_into_scope(shader_, loop);
  }

  Shader& shader_;
  TripCounter counter_;
  Cloner cloner_;
  std::vector<Value> values_;
};

}  // namespace

bool unroll_loops(Shader& shader, Impl& impl) { return Unroller(shader).sweep(impl.body); }

}  // namespace scoria::ir
