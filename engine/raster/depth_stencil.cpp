#include "engine/raster/depth_stencil.h"

#include <algorithm>
#include <limits>

SCORIA_BEGIN_AVX2
namespace scoria::engine {
namespace {

// The sign, the addend, and whether it wraps.
std::array<int32_t, 3> terms_of(uint8_t op, int32_t reference) {
  switch (op) {
    case VK_STENCIL_OP_ZERO: return {0, 0, 0};
    case VK_STENCIL_OP_REPLACE: return {0, reference, 0};
    case VK_STENCIL_OP_INCREMENT_AND_CLAMP: return {1, 1, 0};
    case VK_STENCIL_OP_DECREMENT_AND_CLAMP: return {1, -1, 0};
    case VK_STENCIL_OP_INVERT: return {-1, 0xff, 0};
    case VK_STENCIL_OP_INCREMENT_AND_WRAP: return {1, 1, 1};
    case VK_STENCIL_OP_DECREMENT_AND_WRAP: return {1, -1, 1};
    default: return {1, 0, 0};
  }
}

// Never -0 or NaN.
float to_unit_range(float depth) { return depth > 0 ? std::min(depth, 1.0F) : 0; }

}  // namespace

DepthStencil::StencilFace::StencilFace(const StencilState& state)
    : comparison(static_cast<VkCompareOp>(state.compare)),
      reference(state.reference & state.compare_mask),
      compared(state.compare_mask) {
  const std::array<uint8_t, 4> ops = {VK_STENCIL_OP_KEEP, state.on_fail, state.on_depth_fail, state.on_pass};
  for (size_t outcome = 0; outcome < ops.size(); ++outcome) {
    const std::array terms = terms_of(ops[outcome], state.reference);
    sign[outcome] = terms[0];
    addend[outcome] = terms[1];
    wraps[outcome] = terms[2];
    if (ops[outcome] == VK_STENCIL_OP_REPLACE) replaces |= 1 << outcome;
    if (ops[outcome] != VK_STENCIL_OP_KEEP) written = state.write_mask;
  }
}

DepthStencil::DepthStencil(const DrawSetup& setup, uint32_t layer)
    : state_(&setup.state()), writes_depth_(state_->writes_depth), depth_comparison_(state_->depth_compare) {
  const RasterState& state = *state_;
  const RenderTarget& target = *setup.target;
  const auto plane = [&](const fixed_function::Surface& surface, bool is_needed) {
    if (!is_needed || !surface.address) return Plane();
    return Plane{surface.address + size_t{layer} * surface.layer_pitch, surface.row_pitch, surface.sample_pitch};
  };
  const fixed_function::Surface& depth = target.attachments[RenderTarget::depth];
  depth_ = plane(depth, state.depth_compare != VK_COMPARE_OP_ALWAYS || state.writes_depth || state.tests_depth_bounds);
  stencil_ = plane(target.attachments[RenderTarget::stencil], state.tests_stencil);
  tests_bounds_ = depth_.address && state.tests_depth_bounds;
  if (stencil_.address) {
    faces_[0] = StencilFace(state.back_stencil);
    faces_[1] = StencilFace(state.front_stencil);
  }

  const bool is_float = depth.format == VK_FORMAT_D32_SFLOAT;
  depth_kind_ = is_float ? Tests::depth_float : depth.format == VK_FORMAT_D16_UNORM ? Tests::depth_16 : Tests::depth_24;
  constexpr float infinity = std::numeric_limits<float>::infinity();
  const VkViewport& viewport = setup.viewport();
  const auto limit = [&](float of_viewport, float otherwise) {
    const float value = state.clamps_depth ? of_viewport : otherwise;
    return splat(is_float && state.has_any_depth_range ? value : to_unit_range(value));
  };
  min_depth_ = limit(std::min(viewport.minDepth, viewport.maxDepth), -infinity);
  max_depth_ = limit(std::max(viewport.minDepth, viewport.maxDepth), infinity);
}

// A draw's own writes only make its comparison harder to pass, unless that is NOT_EQUAL.
DepthStencil DepthStencil::rehearsal() const {
  if (!depth_.address || !is_plain() || state_->depth_compare == VK_COMPARE_OP_NOT_EQUAL) return {};
  DepthStencil copy = *this;
  copy.writes_depth_ = false;
  return copy;
}

Int8 DepthStencil::within_bounds(Place place) const {
  const Int8 texels = depth_kind_ == Tests::depth_16 ? load_block<2>(depth_.at<2>(place), depth_.row_pitch)
                                                     : load_block<4>(depth_.at<4>(place), depth_.row_pitch);
  const Float8 low = splat(state_->min_depth_bound);
  const Float8 high = splat(state_->max_depth_bound);
  if (depth_kind_ == Tests::depth_float) return ((Float8)texels >= low) & ((Float8)texels <= high);
  const int32_t most = most_of(depth_kind_);
  const Int8 stored = texels & most;
  // A bound outside [0, 1] stays outside, without overflowing.
  const auto scaled = [&](Float8 bound) {
    return nearest(clamp(bound, splat(-1.0F), splat(2.0F)) * static_cast<float>(most));
  };
  return (stored >= scaled(low)) & (stored <= scaled(high));
}

}  // namespace scoria::engine
SCORIA_END_AVX2
