// Live ranges as intervals of program order, found in one walk. A range has no holes, so a value that only an `else`
// uses also counts as live in the `then`: which is true of divergent code, where both run.
#pragma once

#include <functional>
#include <vector>

#include "ir/analysis/dominance.h"
#include "ir/ir.h"

namespace scoria::ir {

// In the positions of Dominance. A value is live after `start`, and until `end` has read it.
struct LiveRange {
  uint32_t start = 0;
  uint32_t end = 0;
};

class Liveness {
 public:
  using Weight = std::function<unsigned(const Instr&)>;

  Liveness(const Shader& shader, const Impl& impl);

  const Dominance& order() const { return order_; }
  // A value from outside a loop that is used in it lives to the loop's end. Constants and unused values have an empty
  // range.
  LiveRange range(const Instr& value) const { return {order_.position(value), lives_[value.id].end}; }
  bool is_live_after(const Instr& value, const Instr& place) const;

  // The greatest sum of `weight` over the values that are live at one place.
  unsigned peak_pressure(const Weight& weight) const;
  // The same for the places that are inside no loop, one loop, two loops and so on. The last is likely the hottest.
  std::vector<unsigned> peak_pressure_by_loop_depth(const Weight& weight) const;

 private:
  struct Life {
    uint32_t end = 0;
    uint32_t loop_depth = 0;  // Of its definition.
  };

  void define(const Instr& value);
  void visit(const Block& block);
  void visit_construct(const Construct& construct);

  Dominance order_;
  std::vector<Life> lives_;  // By id.
  std::vector<const Instr*> values_;
  std::vector<uint16_t> loop_depths_;  // By position.
  std::vector<uint32_t> loop_ends_;    // Of the loops round the walk, outermost first.
};

}  // namespace scoria::ir
