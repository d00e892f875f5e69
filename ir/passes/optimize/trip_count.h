// Counts the iterations of a loop by running it on what is constant, and so also learns what unrolling would leave.
#pragma once

#include <optional>
#include <vector>

#include "ir/ir.h"

namespace scoria::ir {

struct TripCount {
  uint32_t repeats = 0;              // At most: other exits may end the loop sooner.
  const Instr* last_test = nullptr;  // The instruction of the body that the iteration after those does not pass.
};

class TripCounter {
 public:
  explicit TripCounter(const Shader& shader) : shader_(shader) {}

  // Gives up on a loop that would be too large to unroll.
  std::optional<TripCount> count(const Construct& loop);

 private:
  // A number, which holds only while the loop that it was learnt in is being counted.
  struct Fact {
    const Construct* loop = nullptr;
    uint64_t number = 0;
  };

  Fact fact_of(const Instr& value) const {
    return value.is_constant() ? Fact{loop_, value.literal()} : facts_[value.id];
  }
  bool is_known(const Instr& value) const { return fact_of(value).loop == loop_; }
  Fact derive(const Instr& instr) const;
  const Instr* run(const Block& block);
  bool run_construct(const Construct& construct);

  const Shader& shader_;
  std::vector<Fact> facts_;  // By id.
  std::vector<Fact> carried_;

  const Construct* loop_ = nullptr;
  uint32_t size_ = 0;  // Of what would not fold away.
  bool indexes_private_array_ = false;
  bool decided_branch_ = false;
};

}  // namespace scoria::ir
