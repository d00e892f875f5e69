#include "backend_cpu/select/values.h"

namespace scoria::cpu {

using ir::Instr;
using ir::Shape;

bool is_read_as_float(const Instr& value) {
  for (const ir::Use& use : value.uses()) {
    if (ir::is_float_arithmetic(use.user()->op)) return true;
  }
  return false;
}

Reg broadcast(Assembler& a, Reg scalar, unsigned bytes) {
  return a.vector(bytes == 8 ? X86::vpbroadcastq : X86::vpbroadcastd, a.vector(X86::to_vector, scalar, Operand()));
}

Scalar Values::scalar(const Instr& value, uint32_t slice) {
  if (value.is_constant()) return {Reg::none, value.bits == 1 ? value.literal() * UINT32_MAX : value.literal()};
  Forms& forms = forms_[value.id];
  if (forms.scalars.empty()) {
    const Assembler::Detour detour(a_, forms.block);
    forms.scalars_are_derived = true;
    define_scalars(value)[0] = {a_.scalar(X86::to_scalar, scalar_bytes(value), a_.vector_reg(forms.lanes[0].low), {})};
  }
  const uint32_t step = uniformity_.shape(value).register_stride * slice;
  return step == 0 ? forms.scalars[slice] : forms.scalars[slice].plus(step);
}

Lanes Values::lanes(const Instr& value) {
  Forms& forms = forms_[value.id];
  if (forms.lanes.empty()) {
    const Assembler::Detour detour(a_, forms.block);
    spread(value, define_lanes(value));
  }
  return forms.lanes;
}

bool Values::is_constant(const Instr& value, uint32_t slice) const {
  if (value.is_constant()) return true;
  const Forms& forms = forms_[value.id];
  if (!forms.lanes.empty()) return forms.lanes[slice].low.source == Source::constant;
  return !forms.scalars.empty() && forms.scalars[slice].is_constant();
}

void Values::spread(const Instr& value, Lanes lanes) {
  if (value.bits == 64) {
    const Scalar whole = scalar(value);
    lanes[0].low = lanes[0].high = whole.is_constant() ? a_.splat_64(whole.addend) : broadcast(a_, whole.reg, 8);
    return;
  }
  const uint32_t stride = uniformity_.shape(value).lane_stride;
  Reg source = Reg::none;
  Reg spread_source = Reg::none;
  for (uint32_t slice = 0; slice < lanes.size(); ++slice) {
    const Scalar first = scalar(value, slice);
    if (!first.is_constant() && first.reg != source) spread_source = broadcast(a_, source = first.reg, 4);
    if (first.addend == 0 && stride == 0 && !first.is_constant()) {
      lanes[slice].low = spread_source;
      continue;
    }
    VectorConstant steps;
    for (uint32_t lane = 0; lane < slice_lanes; ++lane) steps[lane] = first.addend + lane * stride;
    lanes[slice].low =
        first.is_constant() ? a_.constant(steps) : a_.vector(X86::vpaddd, spread_source, a_.constant(steps));
  }
}

PerSlice<Scalar> Values::define_scalars(const Instr& value) {
  settle(value);
  const bool each_slice = uniformity_.shape(value).kind == Shape::Kind::register_affine;
  return forms_[value.id].scalars = {arena_.make_array<Scalar>(each_slice ? slices_ : 1)};
}

Lanes Values::define_lanes(const Instr& value) {
  settle(value);
  const Shape shape = uniformity_.shape(value);
  const bool slices_are_alike = shape.kind <= Shape::Kind::affine && shape.register_stride == 0;
  return forms_[value.id].lanes = new_lanes(slices_are_alike ? 1 : slices_);
}

}  // namespace scoria::cpu
