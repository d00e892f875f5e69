#include "ir/passes/optimize/trip_count.h"

#include "ir/evaluate.h"
#include "ir/passes/optimize/restructure.h"

namespace scoria::ir {
namespace {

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

std::optional<TripCount> TripCounter::count(const Construct& loop, uint32_t max_repeats, uint32_t max_size) {
  const Instr* repeat = back_edge(loop);
  if (!repeat) return std::nullopt;
  values_.resize(shader_.id_count());
  loop_ = &loop;
  count_ = {};
  max_size_ = max_size;
  for (const Instr* feeder = &loop; count_.repeats <= max_repeats; feeder = repeat, ++count_.repeats) {
    next_values_.clear();
    for (const Use& use : feeder->operands) next_values_.push_back(known(*use.def()));
    for (size_t i = 0; i < next_values_.size(); ++i) learn(*loop.header_phis[i], next_values_[i]);
    decided_branch_ = false;
    count_.last_test = run(loop.body());
    if (count_.unrolled_size > max_size || !decided_branch_) break;
    if (count_.last_test != repeat) return count_;
  }
  return std::nullopt;
}

TripCounter::Known TripCounter::known(const Instr& value) const {
  if (value.is_constant()) return value.literal();
  return values_[value.id].loop == loop_ ? values_[value.id].number : std::nullopt;
}

TripCounter::Known TripCounter::evaluate_known(const Instr& instr) const {
  if (!is_alu(instr.op) || instr.has(trait::inexact)) return std::nullopt;
  std::array<uint64_t, 3> operands = {};
  for (const Use& use : instr.operands) {
    const Known operand = known(*use.def());
    if (!operand) return std::nullopt;
    operands[use.index()] = *operand;
  }
  return evaluate(instr.op, instr.bits, instr.operand(0)->bits, operands[0], operands[1], operands[2]);
}

// Returns the instruction at which control leaves the block for sure, or at which the size ran out.
const Instr* TripCounter::run(const Block& block) {
  for (const Instr& instr : block.instrs()) {
    if (count_.unrolled_size > max_size_) return &instr;
    if (const Construct* construct = instr.as_construct()) {
      if (!run_construct(*construct)) return &instr;
      continue;
    }
    const Known number = evaluate_known(instr);
    learn(instr, number);
    if (!number) count_.unrolled_size += size_of(instr);
    if (instr.op == Op::ptr_element && instr.space() == Space::private_ && known(*instr.operand(1))) {
      count_.indexes_private_array = true;
    }
  }
  return block.last;
}

// Returns whether control may pass the construct.
bool TripCounter::run_construct(const Construct& construct) {
  const Known condition = construct.op == Op::if_ ? known(*construct.operand(0)) : std::nullopt;
  if (!condition) {
    count_.unrolled_size += size_of(construct);
    for (const Block& arm : construct.blocks()) run(arm);
    return true;
  }
  decided_branch_ = true;
  const Block& taken = construct.arms[*condition ? 0 : 1];
  run(taken);
  return leaving_arm(const_cast<Construct&>(construct)) != &taken;
}

}  // namespace scoria::ir
