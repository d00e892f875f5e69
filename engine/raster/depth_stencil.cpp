#include "engine/raster/depth_stencil.h"

#include <algorithm>

SCORIA_BEGIN_AVX2
namespace scoria::engine {
namespace {

Int8 apply(VkStencilOp op, Int8 old, int32_t reference) {
  switch (op) {
    case VK_STENCIL_OP_ZERO: return Int8{};
    case VK_STENCIL_OP_REPLACE: return splat(reference);
    case VK_STENCIL_OP_INCREMENT_AND_CLAMP: return min(old + 1, splat(0xff));
    case VK_STENCIL_OP_DECREMENT_AND_CLAMP: return max(old - 1, Int8{});
    case VK_STENCIL_OP_INVERT: return ~old;
    case VK_STENCIL_OP_INCREMENT_AND_WRAP: return old + 1;
    case VK_STENCIL_OP_DECREMENT_AND_WRAP: return old - 1;
    default: return old;
  }
}

// Never -0 or NaN.
float to_unit_range(float depth) { return depth > 0 ? std::min(depth, 1.0F) : 0; }

}  // namespace

DepthStencil::DepthStencil(const RenderTarget& target, const RasterState& state, uint32_t layer)
    : state_(&state), writes_depth_(state.writes_depth), depth_comparison_(state.depth_compare) {
  const auto plane = [&](const fixed_function::Surface& surface, bool is_needed) {
    if (!is_needed || !surface.address) return Plane();
    return Plane{surface.address + size_t{layer} * surface.layer_pitch, surface.row_pitch, surface.sample_pitch};
  };
  const fixed_function::Surface& depth = target.attachments[RenderTarget::depth];
  depth_ = plane(depth, state.depth_compare != VK_COMPARE_OP_ALWAYS || state.writes_depth || state.tests_depth_bounds);
  stencil_ = plane(target.attachments[RenderTarget::stencil], state.tests_stencil);
  is_plain_ = !stencil_.address && !state.tests_depth_bounds;

  is_narrow_ = depth.format == VK_FORMAT_D16_UNORM;
  depth_bits_ = is_narrow_ ? 0xffff : depth.format == VK_FORMAT_D32_SFLOAT ? INT32_MAX : 0xffffff;
  fixed_point_scale_ = depth_bits_ == INT32_MAX ? 0 : depth_bits_;
  if (state.clamps_depth) {
    min_depth_ = to_unit_range(std::min(state.viewport.minDepth, state.viewport.maxDepth));
    max_depth_ = to_unit_range(std::max(state.viewport.minDepth, state.viewport.maxDepth));
  }
}

// A draw's own writes only make its comparison harder to pass, unless that is NOT_EQUAL.
DepthStencil DepthStencil::rehearsal() const {
  if (!depth_.address || !is_plain_ || state_->depth_compare == VK_COMPARE_OP_NOT_EQUAL) return {};
  DepthStencil copy = *this;
  copy.writes_depth_ = false;
  return copy;
}

Int8 DepthStencil::within_bounds(Place place) const {
  const Int8 stored = depth_bits_ & (is_narrow_ ? load_block<2>(depth_.at<2>(place), depth_.row_pitch)
                                                : load_block<4>(depth_.at<4>(place), depth_.row_pitch));
  return (stored >= to_stored(splat(to_unit_range(state_->min_depth_bound)))) &
         (stored <= to_stored(splat(to_unit_range(state_->max_depth_bound))));
}

Int8 DepthStencil::test(Place place, Float8 depth, Int8 covered, bool is_front) const {
  const auto passing_depth = [&](Int8 lanes) {
    if (!depth_.address) return lanes;
    return is_narrow_ ? test_depth<2>(place, depth, lanes) : test_depth<4>(place, depth, lanes);
  };
  if (depth_.address && state_->tests_depth_bounds) covered &= within_bounds(place);
  if (!stencil_.address) return passing_depth(covered);

  const VkStencilOpState& face = is_front ? state_->front_stencil : state_->back_stencil;
  const int32_t reference = face.reference & 0xff;
  const int32_t compared = face.compareMask & 0xff;
  const int32_t written = face.writeMask & 0xff;
  std::byte* texels = stencil_.at<1>(place);
  const Int8 old = load_block<1>(texels, stencil_.row_pitch);
  const Int8 passed_stencil = covered & Comparison(face.compareOp)(splat(reference & compared), old & compared);
  const Int8 passed = passing_depth(passed_stencil);
  if (written == 0) return passed;

  Int8 updated = choose(covered, apply(face.failOp, old, reference), old);
  updated = choose(passed_stencil, apply(face.depthFailOp, old, reference), updated);
  updated = choose(passed, apply(face.passOp, old, reference), updated);
  store_block<1>(texels, stencil_.row_pitch, (updated & written) | (old & ~written));
  return passed;
}

}  // namespace scoria::engine
SCORIA_END_AVX2
