#include "engine/raster/draw_setup.h"

#include <cmath>

namespace scoria::engine {
namespace {

// The pixels whose centres are inside it. Its height may be negative.
Box pixels_of(const VkViewport& viewport) {
  const auto first_after = [](float place) -> int32_t {
    return std::ceil(std::fmin(std::fmax(place, 0.0F), float{max_framebuffer_side}) - 0.5F);
  };
  const float other_y = viewport.y + viewport.height;
  return {first_after(viewport.x), first_after(std::min(viewport.y, other_y)), first_after(viewport.x + viewport.width),
          first_after(std::max(viewport.y, other_y))};
}

float fixed_point_step(VkFormat depth) {
  return depth == VK_FORMAT_D16_UNORM ? 1.0F / 0xffff : depth == VK_FORMAT_X8_D24_UNORM_PACK32 ? 0x1p-23F : 0;
}

}  // namespace

DrawSetup::DrawSetup(const RenderTarget& to_target, const Draw& of_draw, uint32_t in_view)
    : draw(&of_draw),
      target(&to_target),
      view(in_view),
      depth_unit(fixed_point_step(target->attachments[RenderTarget::depth].format)),
      has_depth_bias(state().depth_bias.constant != 0 || state().depth_bias.slope != 0) {
  select_viewport(0);
}

void DrawSetup::select_viewport(uint32_t index) {
  viewport_index = index;
  const VkRect2D& scissor = index == 0 ? state().scissor : (*state().more_scissors)[index - 1];
  bounds = Box::of(target->area) & Box::of(scissor) & pixels_of(viewport());
  const auto& [x, y, width, height, near, far] = viewport();
  scale = {{width / 2 * subpixels, height / 2 * subpixels, far - near, 1}};
  offset = {{(x + width / 2) * subpixels, (y + height / 2) * subpixels, near, 0}};
  if (state().near_is_minus_one) {
    scale[2] /= 2;
    offset[2] = (near + far) / 2;
  }
}

float DrawSetup::depth_offset(const WindowPosition& a, const WindowPosition& b, const WindowPosition& c) const {
  if (!has_depth_bias) return 0;
  const double to_b = double{b.depth} - a.depth;
  const double to_c = double{c.depth} - a.depth;
  const double rise =
      std::max(std::abs(to_b * (c.y - a.y) - to_c * (b.y - a.y)), std::abs(to_c * (b.x - a.x) - to_b * (c.x - a.x)));
  const int64_t area = std::abs(double_area(a, b, c));
  const double slope = area == 0 ? 0 : rise * subpixels / static_cast<double>(area);

  const float deepest = std::max({std::abs(a.depth), std::abs(b.depth), std::abs(c.depth), 0x1p-100F});
  const double unit = depth_unit != 0 ? depth_unit : std::exp2(std::logb(deepest) - 23);
  const DepthBias& bias = state().depth_bias;
  const float whole = slope * bias.slope + unit * bias.constant;
  return bias.clamp > 0 ? std::min(whole, bias.clamp) : bias.clamp < 0 ? std::max(whole, bias.clamp) : whole;
}

}  // namespace scoria::engine
