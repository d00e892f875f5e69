#include "fixed_function/stages/fragment_inputs.h"

#include <bit>

#include "fixed_function/stages/abi.h"
#include "ir/walk.h"
#include "support/error.h"

namespace scoria::fixed_function {
namespace {

using ir::Imm;
using ir::Interpolation;
using ir::SamplePlace;
using ir::SystemValue;

enum Plane : uint8_t { inverse_w, weight_1, weight_2, depth };

size_t varying_offset(uint32_t slot, unsigned row) { return sizeof(Primitive) + (3 * slot + row) * sizeof(Row); }

std::optional<SamplePlace> place_of(const ir::Instr& coordinate, unsigned axis) {
  if (coordinate.is_constant(std::bit_cast<uint32_t>(0.5F))) return SamplePlace::center;
  if (coordinate.op != ir::Op::system_value || coordinate.get(Imm::component) != axis) return {};
  if (coordinate.system_value() == SystemValue::sample_position) return SamplePlace::sample;
  if (coordinate.system_value() == SystemValue::centroid_position) return SamplePlace::centroid;
  return {};
}

// Row by row, so that few words are in registers at once. Components that are not asked for are 0.
std::array<Float, 4> combine(Generator& g, std::span<const Int> primitives, size_t first_row, unsigned components,
                             const std::array<Float, 2>& factors) {
  std::array<Float, 4> sums = {g.real(0), g.real(0), g.real(0), g.real(0)};
  for (size_t term = 0; term < 3; ++term) {
    const PrimitiveRow row(g, primitives, first_row + term * sizeof(Row));
    for (size_t i = 0; i < sums.size(); ++i) {
      if ((components >> i & 1) != 0) sums[i] = term == 0 ? row[i] : fma(factors[term - 1], row[i], sums[i]);
    }
  }
  return sums;
}

}  // namespace

FragmentInputs::FragmentInputs(Generator& g, const QuadStep& step, const ir::Block& code, uint32_t samples,
                               Coverage coverage, Int sample)
    : g_(g), step_(step), samples_(samples), coverage_(coverage), sample_(sample) {
  for_each_instr(code, [&](const ir::Instr& instr) {
    if (instr.op == ir::Op::load_input || instr.op == ir::Op::load_interpolated) note(instr);
  });
}

void FragmentInputs::note(const ir::Instr& load) {
  if (!is_location(load.slot())) fail(ErrorKind::internal, "a fragment shader's input has not been given a location");
  const auto interpolation =
      load.op == ir::Op::load_input ? Interpolation::flat : static_cast<Interpolation>(load.get(Imm::interpolation));
  SamplePlace place = SamplePlace::center;
  if (interpolation != Interpolation::flat) {
    const std::optional<SamplePlace> x = place_of(*load.operand(0), 0);
    if (!x || x != place_of(*load.operand(1), 1)) return;
    if (samples_ > 1) place = sample_.value && x == SamplePlace::centroid ? SamplePlace::sample : *x;
  }
  const GroupKey key = {load.get(Imm::slot), interpolation, place};
  keys_.emplace(load.id, key);
  groups_[key].components |= 1U << load.get(Imm::component);
}

Float FragmentInputs::position_of(Int sample, unsigned axis) const {
  if (samples_ == 1) return g_.real(0.5);
  uint32_t nibbles = 0;
  for (size_t i = 0; i < four_samples.size(); ++i) nibbles |= four_samples[i][axis] << 4 * i;
  return to_float(g_.integer(nibbles) >> ((sample & 3) << 2) & 0xf) * (1.0 / 16);
}

FragmentInputs::Point FragmentInputs::position(SamplePlace place) const {
  const Float middle = g_.real(0.5);
  if (samples_ == 1 || place == SamplePlace::center) return {middle, middle};
  if (sample_.value) return {position_of(sample_, 0), position_of(sample_, 1)};
  if (place == SamplePlace::sample) return {middle, middle};

  // The centroid is the centre of a pixel that is wholly covered, and otherwise its first covered sample.
  Int first = g_.integer(samples_ - 1);
  for (uint32_t i = samples_ - 1; i-- > 0;) first = select(coverage_.has(g_.integer(i)), g_.integer(i), first);
  const Bool is_partial = coverage_.any() & (coverage_.bits() != bit_mask(samples_));
  return {select(is_partial, position_of(first, 0), middle), select(is_partial, position_of(first, 1), middle)};
}

FragmentInputs::Point FragmentInputs::in_framebuffer(Point in_pixel) const {
  Point place = step_.corner();
  for (unsigned axis = 0; axis < place.size(); ++axis) {
    place[axis] = place[axis] + (to_float(g_.lane() >> axis & 1) + in_pixel[axis]);
  }
  return place;
}

FragmentInputs::Words FragmentInputs::planes_at(std::span<const Int> primitives, Point place) const {
  const PrimitiveRow origin(g_, primitives, offsetof(Primitive, origin_x));
  return combine(g_, primitives, offsetof(Primitive, at_origin), 0xf, {place[0] - origin[0], place[1] - origin[1]});
}

const FragmentInputs::Words& FragmentInputs::planes(SamplePlace place) {
  const auto [entry, is_new] = planes_.try_emplace(samples_ == 1 ? SamplePlace::center : place);
  if (is_new) {
    const Point where = in_framebuffer(position(place));
    entry->second = step_.from_primitives([&](std::span<const Int> each) { return planes_at(each, where); });
  }
  return entry->second;
}

FragmentInputs::Point FragmentInputs::weights(const Words& planes, Interpolation interpolation) const {
  if (interpolation == Interpolation::perspective) {
    const Float w = 1.0 / planes[inverse_w];
    return {planes[weight_1] * w, planes[weight_2] * w};
  }
  static_assert(offsetof(Primitive, w_1) == offsetof(Primitive, origin_x) + 8);
  const PrimitiveRow row = step_.row(offsetof(Primitive, origin_x));
  return {planes[weight_1] * row[2], planes[weight_2] * row[3]};
}

FragmentInputs::Words FragmentInputs::interpolate(const GroupKey& key, unsigned components) {
  const auto [slot, interpolation, place] = key;
  const size_t offset = varying_offset(slot, 0);
  if (interpolation == Interpolation::flat) {
    const PrimitiveRow row = step_.row(offset);
    return {row[0], row[1], row[2], row[3]};
  }
  const Point factors = weights(planes(place), interpolation);
  return step_.from_primitives(
      [&](std::span<const Int> primitives) { return combine(g_, primitives, offset, components, factors); });
}

ir::Value FragmentInputs::varying(const ir::Instr& load) {
  const auto key = keys_.find(load.id);
  if (key == keys_.end()) return nullptr;
  Group& group = groups_[key->second];
  if (!group.words) group.words = interpolate(key->second, group.components);
  return (*group.words)[load.get(Imm::component)].value;
}

Float FragmentInputs::varying_at_offset(const ir::Instr& load) {
  const Point where = in_framebuffer({g_.term<Float>(load.operand(0)), g_.term<Float>(load.operand(1))});
  const Point factors =
      weights(planes_at(step_.primitives(), where), static_cast<Interpolation>(load.get(Imm::interpolation)));
  const unsigned component = load.get(Imm::component);
  return combine(g_, step_.primitives(), varying_offset(load.get(Imm::slot), 0), 1U << component, factors)[component];
}

Float FragmentInputs::limited(Float z) const {
  const Float low = g_.read_float(g_.call_data(), offsetof(FragmentCall, depth_limits));
  return clamp(z, low, g_.read_float(g_.call_data(), offsetof(FragmentCall, depth_limits) + sizeof(float)));
}

std::optional<Int> FragmentInputs::system_value(SystemValue which, unsigned component) {
  const SamplePlace own = sample_.value ? SamplePlace::sample : SamplePlace::center;
  const auto fact = [&](size_t offset) {
    return step_.row(offsetof(Primitive, front_facing))[(offset - offsetof(Primitive, front_facing)) / 4].as<Int>();
  };
  switch (which) {
    case SystemValue::frag_coord:
      if (component < 2) return in_framebuffer(position(own))[component].as<Int>();
      return (component == 2 ? limited(planes(own)[depth]) : planes(own)[inverse_w]).as<Int>();
    case SystemValue::point_coord: return weights(planes(own), Interpolation::perspective)[component].as<Int>();
    case SystemValue::front_facing: return fact(offsetof(Primitive, front_facing));
    case SystemValue::primitive_id: return fact(offsetof(Primitive, id));
    case SystemValue::layer: return fact(offsetof(Primitive, layer));
    case SystemValue::viewport_index: return fact(offsetof(Primitive, viewport));
    case SystemValue::view_index: return g_.read(g_.call_data(), offsetof(FragmentCall, view_index));
    case SystemValue::sample_id: return sample_.value ? sample_ : g_.integer(0);
    case SystemValue::sample_mask_in: return component == 0 ? coverage_.bits() : g_.integer(0);
    case SystemValue::sample_position: return position(SamplePlace::sample)[component].as<Int>();
    case SystemValue::centroid_position: return position(SamplePlace::centroid)[component].as<Int>();
    default: return std::nullopt;
  }
}

}  // namespace scoria::fixed_function
