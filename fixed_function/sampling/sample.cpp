// The instructions that have a sampler. A sample is loops over anisotropic probes, levels and slices, round one copy
// of the filter. Each loop runs only as often as some lane needs, and no lane's result depends on the others'.
#include "fixed_function/sampling/filter.h"
#include "fixed_function/sampling/level_of_detail.h"

namespace scoria::fixed_function::sampling {
namespace {

using ir::ImageDimension;

// All but its filter.
Point read_point(const Texture& t, const Rows& rows) {
  Generator& g = t.g;
  const bool is_cube = t.is(ImageDimension::cube);
  Point point = {.layer = g.integer(0)};
  for (uint32_t i = 0; i < rows.coordinates.count; ++i) point.coordinates[i] = rows.real(rows.coordinates, i);
  for (uint32_t i = 0; i < rows.offset.count; ++i) point.offset[i] = rows.word(rows.offset, i);
  if (is_cube) {
    point.face = CubeFace::of(point.coordinates);
    const Vector in_face = point.face.to_face(point.coordinates);
    const std::array<Float, 2> on_face = face_coordinates(in_face);
    point.coordinates = {on_face[0], on_face[1]};
    point.major = in_face[2];
  }
  if (rows.layer.count != 0) {
    const uint32_t faces = is_cube ? 6 : 1;
    const Float last = round_even(fma(to_float(t.first_level().layers), 1.0 / faces, -1.0));
    point.layer = truncate(clamp(round_even(rows.real(rows.layer)), 0.0, last)) * faces;
  }
  if (rows.reference.count != 0) {
    point.reference = rows.real(rows.reference);
    if (t.format.numeric == Numeric::unorm) point.reference = clamp(point.reference, 0.0, 1.0);
  }
  return point;
}

Texel zeros(Generator& g) { return {g.integer(0), g.integer(0), g.integer(0), g.integer(0)}; }

// Mixes read(0) with read(1), which runs only if some lane gives it weight.
template <typename Read>
Texel mix_two(const Texture& t, Float weight, Read read) {
  Generator& g = t.g;
  const Int count = select(g.any(g.real(0) < weight), g.integer(2), g.integer(1));
  return fold(g, count, zeros(g), [&](Int step, const Texel& first) {
    const Texel own = read(step);
    return g.branch(
        step != 0, [&] { return mix(t, first, own, weight); }, [&] { return own; });
  });
}

Texel sample_one_level(const Texture& t, const Point& point, const Level& level) {
  if (!t.is(ImageDimension::three)) return filter(t, point, find_footprint(t, point, level, point.layer));
  const Span depth = find_span(t, point, 2, level.layers);
  const auto sample_slice = [&](Int step) {
    Footprint footprint = find_footprint(t, point, level, select(step == 0, depth.indices[0], depth.indices[1]));
    for (Bool& is_border : footprint.is_missing)
      is_border = is_border | select(step == 0, depth.is_border[0], depth.is_border[1]);
    return filter(t, point, footprint);
  };
  return has_linear_filter(t.key.sampler) ? mix_two(t, as_fraction(depth.weight), sample_slice)
                                          : sample_slice(t.g.integer(0));
}

// A half rounds down.
Int nearest_level(const LevelOfDetail& lod) { return truncate(lod.level + (0.5 - 0x1p-18)); }

Texel sample_levels(const Texture& t, const Point& point, const LevelOfDetail& lod) {
  switch (t.key.sampler.mip_filter) {
    case MipFilter::first_level_only: return sample_one_level(t, point, t.first_level());
    case MipFilter::nearest: return sample_one_level(t, point, t.level({t.g, nearest_level(lod)}, t.g.integer(0)));
    case MipFilter::linear: break;
  }
  // Rounded to mipmapPrecisionBits, a level that is all but whole needs no second.
  constexpr double round_bias = 0x1p15;
  const auto fixed = (lod.level + round_bias).as<Int>();
  const LevelNumber first(t.g, fixed >> 8 & (max_view_levels - 1));
  return mix_two(t, to_float(fixed & 0xff) * 0x1p-8,
                 [&](Int step) { return sample_one_level(t, point, t.level(first, step)); });
}

// The mean of probes that are evenly spaced along the major axis.
Texel sample_probes(const Texture& t, const Rows& rows, const Point& centre, const LevelOfDetail& lod) {
  Generator& g = t.g;
  const Int wanted = select(rows.is_active(), truncate(lod.probes), g.integer(0));
  const Int most = g.term<Int>(g.builder().emit(ir::Op::reduce, 32, {wanted.value}, ir::immediates(ir::Op::umax, 0)));
  const Float spacing = 1.0 / lod.probes;
  return fold(g, most, zeros(g), [&](Int counter, const Texel& mean) {
    const Float done = to_float(counter);
    const Float along = fma(done + 0.5, spacing, -0.5);
    Point probe = centre;
    for (size_t i = 0; i < lod.major_axis.size(); ++i)
      probe.coordinates[i] = fma(lod.major_axis[i], along, centre.coordinates[i]);
    const Texel own = sample_levels(t, probe, lod);
    return mix(t, mean, own, select(done < lod.probes, 1.0 / (done + 1.0), g.real(0)));
  });
}

}  // namespace

Texel sample(const Texture& t, const Rows& rows) {
  Generator& g = t.g;
  const SamplerState& sampler = t.key.sampler;
  Point point = read_point(t, rows);
  point.is_linear = g.boolean(sampler.min_filter == Filter::linear);
  const bool has_two_filters = sampler.min_filter != sampler.mag_filter;
  LevelOfDetail lod = {};
  if (has_two_filters || sampler.anisotropic || sampler.mip_filter != MipFilter::first_level_only)
    lod = find_level_of_detail(t, rows, point);
  if (has_two_filters) {
    const Bool minifies = g.real(0) < lod.clamped;
    point.is_linear = sampler.min_filter == Filter::linear ? minifies : !minifies;
  }
  return finish_filtering(t, sampler.anisotropic ? sample_probes(t, rows, point, lod) : sample_levels(t, point, lod));
}

Texel gather(const Texture& t, const Rows& rows) {
  const Swizzle source = t.key.view.swizzle()[t.key.operation.gathered_component];
  const auto channel = static_cast<unsigned>(source);
  if (!t.reads_channel(channel)) return {t.absent(source), t.absent(source), t.absent(source), t.absent(source)};
  Point point = read_point(t, rows);
  point.is_linear = t.g.boolean(true);
  const Quad<Texel> texels = read_quad(t, point, find_footprint(t, point, t.first_level(), point.layer));
  return {texels[2][channel], texels[3][channel], texels[1][channel], texels[0][channel]};
}

Texel query_level(const Texture& t, const Rows& rows) {
  const LevelOfDetail lod = find_level_of_detail(t, rows, read_point(t, rows));
  const Float level = t.key.sampler.mip_filter == MipFilter::nearest ? to_float(nearest_level(lod)) : lod.level;
  return {level.as<Int>(), lod.unclamped.as<Int>(), t.g.integer(0), t.g.integer(0)};
}

}  // namespace scoria::fixed_function::sampling
