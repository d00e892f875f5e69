#include "ir/passes/optimize/trip_count.h"

#include "ir/evaluate.h"
#include "ir/passes/optimize/restructure.h"

namespace scoria::ir {
namespace {

constexpr uint32_t max_repeats = 32;
constexpr uint32_t max_size = 256;
// Constant indices take an array out of memory, which is worth more code.
constexpr uint32_t max_size_with_private_array = 1024;

// Back ends spend several instructions on each construct, and a loop that stays a loop gains little by being copied.
uint32_t size_of(const Instr& instr) {
  switch (instr.op) {
    case Op::loop: return 48;
    case Op::if_:
    case Op::scope: return 4;
    case Op::exit:
    case Op::repeat:
    case Op::extract: return 0;
    default: return 1;
  }
}

}  // namespace

std::optional<TripCount> TripCounter::count(const Construct& loop) {
  const Instr* repeat = back_edge(loop);
  if (!repeat) return std::nullopt;
  facts_.resize(shader_.id_count());
  loop_ = &loop;
  size_ = 0;
  indexes_private_array_ = false;
  for (uint32_t repeats = 0; repeats <= max_repeats; ++repeats) {
    carried_.clear();
    for (const Use& use : repeats == 0 ? loop.operands : repeat->operands) carried_.push_back(fact_of(*use.def()));
    for (size_t i = 0; i < carried_.size(); ++i) facts_[loop.header_phis[i]->id] = carried_[i];
    decided_branch_ = false;
    const Instr* last = run(loop.body());
    if (!decided_branch_ || size_ > (indexes_private_array_ ? max_size_with_private_array : max_size)) break;
    if (last != repeat) return TripCount{repeats, last};
  }
  return std::nullopt;
}

TripCounter::Fact TripCounter::derive(const Instr& instr) const {
  if (!is_alu(instr.op) || instr.has(trait::inexact)) return {};
  std::array<uint64_t, 3> numbers = {};
  for (size_t i = 0; i < instr.operands.size(); ++i) {
    if (!is_known(*instr.operand(i))) return {};
    numbers[i] = fact_of(*instr.operand(i)).number;
  }
  return {loop_, evaluate(instr.op, instr.bits, instr.operand(0)->bits, numbers[0], numbers[1], numbers[2])};
}

// Returns the instruction at which control leaves the block for sure, or at which the size ran out.
const Instr* TripCounter::run(const Block& block) {
  for (const Instr& instr : block.instrs()) {
    if (size_ > max_size_with_private_array) return &instr;
    if (const Construct* construct = instr.as_construct()) {
      if (!run_construct(*construct)) return &instr;
      continue;
    }
    facts_[instr.id] = derive(instr);
    if (!is_known(instr)) size_ += size_of(instr);
    if (instr.op == Op::ptr_element && instr.space() == Space::private_ && is_known(*instr.operand(1))) {
      indexes_private_array_ = true;
    }
  }
  return block.last;
}

// Returns whether control may pass the construct.
bool TripCounter::run_construct(const Construct& construct) {
  if (construct.op != Op::if_ || !is_known(*construct.operand(0))) {
    size_ += size_of(construct);
    for (const Block& arm : construct.blocks()) run(arm);
    return true;
  }
  decided_branch_ = true;
  const Block& taken = taken_arm(construct, fact_of(*construct.operand(0)).number);
  run(taken);
  return leaving_arm(construct) != &taken;
}

}  // namespace scoria::ir
