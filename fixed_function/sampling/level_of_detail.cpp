#include "fixed_function/sampling/level_of_detail.h"

namespace scoria::fixed_function::sampling {
namespace {

using ir::ImageAction;
using ir::ImageDimension;

// Half of log2(x), to within 1/2000, and exact at powers of two. A float's bits are its logarithm, but for a curve
// in the mantissa.
Float half_log2(Float x) {
  const Float mantissa = ((x.as<Int>() & 0x007fffff) | 0x3f800000).as<Float>() - 1.0;
  const Float curve = fma(-mantissa, mantissa, mantissa);
  return fma(curve, fma(mantissa, -0.0796, 0.21145), fma(to_float(x.as<Int>()), 0x1p-24, -63.5));
}

// Along x (0) or y (1), in the image's or the face's normalized coordinates.
Vector find_gradient(const Texture& t, const Rows& rows, const Point& point, uint32_t along) {
  Vector coordinates = {};
  Vector gradient = {};
  for (uint32_t i = 0; i < rows.coordinates.count; ++i) {
    coordinates[i] = rows.real(rows.coordinates, i);
    if (t.is(ImageAction::sample_gradient)) {
      gradient[i] = rows.real(along == 0 ? rows.gradient_x : rows.gradient_y, i);
    } else {
      // Half the lanes get the whole vector negated, which changes nothing.
      const ir::Value neighbour = t.g.builder().emit(ir::Op::swap_lanes, 32, {coordinates[i].value}, {1U << along});
      gradient[i] = t.g.term<Float>(neighbour) - coordinates[i];
    }
  }
  if (!t.is(ImageDimension::cube)) return gradient;
  const Vector change = point.face.to_face(gradient);
  const Float scale = 0.5 / point.major;
  const auto on_face = [&](size_t i) {
    return fma(fma(point.coordinates[i], -2.0, 1.0), change[2], change[i]) * scale;
  };
  return {on_face(0), on_face(1)};
}

// In texels of the first level.
Float length_squared(const Texture& t, const Vector& gradient) {
  const Level level = t.first_level();
  const std::array sizes = {level.width, level.height, level.layers};
  Float sum;
  for (size_t i = 0; i < gradient.size() && gradient[i].value; ++i) {
    const Float texels = gradient[i] * to_float(sizes[i]);
    sum = i == 0 ? texels * texels : fma(texels, texels, sum);
  }
  return sum;
}

// Fills in the probes, and gives the level of detail before any bias.
Float from_gradients(const Texture& t, const Rows& rows, const Point& point, LevelOfDetail& lod) {
  const std::array gradients = {find_gradient(t, rows, point, 0), find_gradient(t, rows, point, 1)};
  const std::array squares = {length_squared(t, gradients[0]), length_squared(t, gradients[1])};
  const Float longer = max(squares[0], squares[1]);
  if (!t.key.sampler.anisotropic) return half_log2(longer);

  // Probes less than a texel apart gain nothing.
  const Float shorter = max(min(squares[0], squares[1]), 1.0);
  const Float most = t.sampler_float(offsetof(SamplerData, anisotropy));
  const Float ratio = clamp(unary(ir::Op::fsqrt, longer / shorter), 1.0, most);
  // A footprint that is all but round takes one.
  constexpr double slack = 1.0 / 16;
  lod.probes = unary(ir::Op::fceil, ratio - slack);
  for (size_t i = 0; i < lod.major_axis.size(); ++i)
    lod.major_axis[i] = select(squares[0] < squares[1], gradients[1][i], gradients[0][i]);
  return half_log2(longer / (ratio * ratio));
}

}  // namespace

LevelOfDetail find_level_of_detail(const Texture& t, const Rows& rows, const Point& point) {
  LevelOfDetail lod = {};
  const Float base = t.is(ImageAction::sample_level) ? rows.real(rows.level) : from_gradients(t, rows, point, lod);
  Float bias = t.sampler_float(offsetof(SamplerData, lod_bias));
  if (t.is(ImageAction::sample_bias)) bias = clamp(bias + rows.real(rows.level), -max_lod_bias, max_lod_bias);
  lod.unclamped = base + bias;

  Float least = t.sampler_float(offsetof(SamplerData, min_lod));
  if (rows.min_level.count != 0) least = max(rows.real(rows.min_level), least);
  const Float most = t.sampler_float(offsetof(SamplerData, max_lod));
  lod.clamped = clamp(lod.unclamped, least, most);
  // In this order, the limits of most instructions are uniform.
  const Float last = to_float(t.last_level());
  const Float lowest = max(least, 0.0);
  lod.level = clamp(lod.unclamped, lowest, clamp(most, 0.0, last));
  return lod;
}

}  // namespace scoria::fixed_function::sampling
