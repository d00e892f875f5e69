#include "backend_cpu/select/phis.h"

#include <algorithm>

namespace scoria::cpu {
namespace {

using ir::Instr;
using ir::Op;

bool makes_float(const Instr& value) {
  return ir::is_float_arithmetic(value.op) || info(value.op).signature == ir::Signature::integer_to_float;
}

bool looks_like_float(const Instr& value) {
  if (is_read_as_float(value)) return true;
  const ir::Construct& construct = *static_cast<const ir::Phi&>(value).construct;
  const auto gives_float = [&](const Instr* jump) { return makes_float(*jump->operand(value.get(ir::Imm::index))); };
  if (value.op == Op::phi) return std::ranges::any_of(construct.exits, gives_float);
  return construct.body().last->op == Op::repeat && gives_float(construct.body().last);
}

}  // namespace

void declare_phi(Selection& s, const Instr& phi) {
  const ir::Shape shape = s.uniformity.shape(phi);
  if (!shape.is_varying() && !(shape.is_uniform() && looks_like_float(phi))) {
    for (Scalar& scalar : s.values.define_scalars(phi)) scalar.reg = s.a.new_reg(RegClass::scalar);
    return;
  }
  for (Slice& slice : s.values.define_lanes(phi)) {
    slice.low = s.a.new_reg(RegClass::vector);
    if (phi.bits == 64) slice.high = shape.is_uniform() ? slice.low : s.a.new_reg(RegClass::vector);
  }
}

Lanes declare_mask(Selection& s) {
  const Lanes mask = s.values.new_lanes(s.plan.slices);
  for (Slice& slice : mask) slice.low = s.a.new_reg(RegClass::vector);
  return mask;
}

void ParallelCopy::add(const Slice& to, const Slice& from) {
  copies_.push_back({to.low.reg, s_.a.vector_reg(from.low), RegClass::vector});
  if (!to.high.is_none() && to.high != to.low)
    copies_.push_back({to.high.reg, s_.a.vector_reg(from.high), RegClass::vector});
}

void ParallelCopy::add(std::span<const ir::Value> phis, const Instr& jump, Lanes only) {
  for (size_t i = 0; i < phis.size(); ++i) {
    const Instr& phi = *phis[i];
    const Instr& source = *jump.operand(i);
    if (const PerSlice<Scalar> scalars = s_.values.own_scalars(phi); !scalars.empty()) {
      for (uint32_t slice = 0; slice < scalars.size(); ++slice) {
        copies_.push_back({scalars[slice].reg, s_.values.scalar_reg(source, slice), RegClass::scalar});
      }
      continue;
    }
    const Lanes to = s_.values.lanes(phi);
    const Lanes from = s_.values.lanes(source);
    for (uint32_t slice = 0; slice < to.size(); ++slice) {
      add(to[slice], only.empty() ? from[slice] : blend(s_.a, only[slice], from[slice], to[slice], phi.bits));
    }
  }
}

void ParallelCopy::add_mask(Lanes variable, Lanes mask) {
  for (uint32_t slice = 0; slice < variable.size(); ++slice)
    add(variable[slice], mask.empty() ? Slice{s_.a.ones()} : mask[slice]);
}

void ParallelCopy::add_zeros(std::span<const ir::Value> phis, Lanes mask_variable) {
  const Slice zeros = {s_.a.zeros(), s_.a.zeros()};
  for (const Instr* phi : phis) {
    for (const Slice& slice : s_.values.lanes(*phi)) add(slice, zeros);
  }
  for (const Slice& slice : mask_variable) add(slice, zeros);
}

// A construct's registers are numbered together, so a range tells which sources may be about to change.
void ParallelCopy::emit() {
  if (copies_.empty()) return;
  const auto [lowest, highest] = std::ranges::minmax(copies_, {}, &Copy::to);
  for (Copy& copy : copies_) {
    if (copy.from == copy.to || copy.from < lowest.to || copy.from > highest.to) continue;
    const Reg saved = s_.a.new_reg(copy.reg_class);
    s_.a.copy(saved, std::exchange(copy.from, saved));
  }
  for (const Copy& copy : copies_) {
    if (copy.from != copy.to) s_.a.copy(copy.to, copy.from);
  }
}

}  // namespace scoria::cpu
