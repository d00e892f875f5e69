// Counts the iterations of a loop by running it on what is constant, and so also learns what unrolling would leave.
#pragma once

#include <optional>
#include <vector>

#include "ir/ir.h"

namespace scoria::ir {

struct TripCount {
  uint32_t repeats = 0;                // At most: other exits may end the loop sooner.
  const Instr* last_test = nullptr;    // The instruction of the body that the iteration after those does not pass.
  uint32_t unrolled_size = 0;          // The instructions that would not fold away.
  bool indexes_private_array = false;  // With an index that would become constant.
};

class TripCounter {
 public:
  explicit TripCounter(const Shader& shader) : shader_(shader) {}

  // Gives up on a loop that repeats more often, or would unroll to more instructions, than this.
  std::optional<TripCount> count(const Construct& loop, uint32_t max_repeats, uint32_t max_size);

 private:
  using Known = std::optional<uint64_t>;

  Known known(const Instr& value) const;
  void learn(const Instr& value, Known number) { values_[value.id] = {loop_, number}; }
  Known evaluate_known(const Instr& instr) const;
  const Instr* run(const Block& block);
  bool run_construct(const Construct& construct);

  struct Entry {
    const Construct* loop = nullptr;  // The one that was being counted.
    Known number;
  };

  const Shader& shader_;
  std::vector<Entry> values_;  // By id.
  std::vector<Known> next_values_;
  const Construct* loop_ = nullptr;
  TripCount count_;
  uint32_t max_size_ = 0;
  bool decided_branch_ = false;
};

}  // namespace scoria::ir
