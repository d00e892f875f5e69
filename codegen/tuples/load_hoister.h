// Moves a load up a list of instructions, with those that make its operands. It passes only a few, which bounds both
// the time that this takes and the registers that loads in flight hold.
#pragma once

#include <algorithm>
#include <vector>

namespace scoria::codegen {

// `Dependencies::reads(inst, visit)` and `writes` visit each `Dependencies::Run` of registers, which has overlaps().
template <typename Inst, typename Dependencies>
class LoadHoister {
 public:
  explicit LoadHoister(std::vector<Inst>& insts) : insts_(insts) {}

  // It passes at most `reach` instructions, and none that `stops` it.
  template <typename Stops, typename MayComeAlong>
  void hoist(size_t load, size_t reach, Stops&& stops, MayComeAlong&& may_come_along) {
    moved_.clear();
    reads_.clear();
    writes_.clear();
    take(load);
    size_t top = load;
    for (size_t passed = 0; top > 0 && passed < reach; --top) {
      const Inst& above = insts_[top - 1];
      if (stops(above)) break;
      if (!must_precede(above)) {
        ++passed;
      } else if (moved_.size() < most_moved && may_come_along(above)) {
        take(top - 1);
      } else {
        break;
      }
    }
    for (auto from = moved_.rbegin(); from != moved_.rend(); ++from, ++top) {
      const Inst inst = insts_[*from];
      std::copy_backward(&insts_[top], &insts_[*from], &insts_[*from] + 1);
      insts_[top] = inst;
    }
  }

 private:
  using Run = typename Dependencies::Run;
  static constexpr size_t most_moved = 12;  // The load and what it takes along.

  void take(size_t index) {
    moved_.push_back(index);
    Dependencies::reads(insts_[index], [&](Run run) { reads_.push_back(run); });
    Dependencies::writes(insts_[index], [&](Run run) { writes_.push_back(run); });
  }

  bool must_precede(const Inst& inst) const {
    bool found = false;
    const auto look_in = [&](const std::vector<Run>& runs, Run wanted) {
      for (const Run run : runs) found |= run.overlaps(wanted);
    };
    Dependencies::reads(inst, [&](Run run) { look_in(writes_, run); });
    Dependencies::writes(inst, [&](Run run) {
      look_in(reads_, run);
      look_in(writes_, run);
    });
    return found;
  }

  std::vector<Inst>& insts_;
  std::vector<size_t> moved_;  // Last first.
  std::vector<Run> reads_;
  std::vector<Run> writes_;
};

}  // namespace scoria::codegen
