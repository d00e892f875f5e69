#include "ir/analysis/liveness.h"

#include <algorithm>

namespace scoria::ir {

Liveness::Liveness(const Shader& shader, const Impl& impl)
    : order_(shader, impl), lives_(shader.id_count()), loop_depths_(order_.position_count()) {
  for (Value parameter : impl.parameters) define(*parameter);
  visit(impl.body);
}

void Liveness::define(const Instr& value) {
  lives_[value.id] = {order_.position(value), static_cast<uint32_t>(loop_ends_.size())};
  if (value.is_used()) values_.push_back(&value);
}

void Liveness::visit(const Block& block) {
  for (const Instr& instr : block.instrs()) {
    const uint32_t here = order_.position(instr);
    loop_depths_[here] = loop_ends_.size();
    for (const Use& use : instr.operands) {
      if (use.def()->is_constant()) continue;
      Life& life = lives_[use.def()->id];
      life.end = std::max(life.end, life.loop_depth < loop_ends_.size() ? loop_ends_[life.loop_depth] : here);
    }
    define(instr);
    if (const Construct* construct = instr.as_construct()) visit_construct(*construct);
  }
}

void Liveness::visit_construct(const Construct& construct) {
  const bool repeats = construct.body().last->op == Op::repeat;
  if (repeats) loop_ends_.push_back(order_.end(construct));
  loop_depths_[order_.position(construct) + 1] = loop_ends_.size();
  for (Value phi : construct.header_phis) define(*phi);
  for (const Block& block : construct.blocks()) visit(block);
  if (repeats) loop_ends_.pop_back();
  loop_depths_[order_.end(construct)] = loop_ends_.size();
  for (Value phi : construct.phis) define(*phi);
}

bool Liveness::is_live_after(const Instr& value, const Instr& place) const {
  return range(value).start <= order_.position(place) && order_.position(place) < range(value).end;
}

unsigned Liveness::peak_pressure(const Weight& weight) const {
  return std::ranges::max(peak_pressure_by_loop_depth(weight));
}

std::vector<unsigned> Liveness::peak_pressure_by_loop_depth(const Weight& weight) const {
  std::vector<unsigned> changes(order_.position_count());  // They wrap, but their running sum does not.
  for (const Instr* value : values_) {
    const unsigned amount = weight(*value);
    changes[range(*value).start] += amount;
    changes[range(*value).end] -= amount;
  }
  std::vector<unsigned> peaks(std::ranges::max(loop_depths_) + 1);
  unsigned pressure = 0;
  for (size_t position = 0; position < changes.size(); ++position) {
    pressure += changes[position];
    unsigned& peak = peaks[loop_depths_[position]];
    peak = std::max(peak, pressure);
  }
  return peaks;
}

}  // namespace scoria::ir
