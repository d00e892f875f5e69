// Dynamic rendering, which render passes are built on. The engine draws straight into the attachments, so of the load
// and store operations only a clear does anything.
#pragma once

#include <algorithm>
#include <bit>
#include <vector>

#include "engine/raster/draw.h"
#include "engine/transfer/commands.h"
#include "icd/generated/entry_points.h"

namespace scoria::icd {

// One for each colour attachment, then depth, then stencil: the indices of RenderTarget::attachments.
inline constexpr uint32_t attachment_slots = engine::RenderTarget::stencil + 1;

constexpr VkImageAspectFlagBits aspect_of_slot(uint32_t slot) {
  if (slot == engine::RenderTarget::depth) return VK_IMAGE_ASPECT_DEPTH_BIT;
  return slot == engine::RenderTarget::stencil ? VK_IMAGE_ASPECT_STENCIL_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
}

// Throws Error if they are too many.
void check_color_attachment_count(uint32_t count);

// The rendering that a command buffer is in. A secondary that continues one knows only its views.
struct Rendering {
  bool is_active = false;
  uint32_t view_mask = 0;
  const engine::RenderTarget* target = nullptr;
  const engine::RasterState* checked = nullptr;  // The last that was found to fit it.
  std::vector<engine::ResolveSurface> resolves;  // For its end.

  // How many consecutive queries one query or timestamp takes.
  uint32_t query_count() const { return std::max(std::popcount(view_mask), 1); }
  // Throws Error if the draw's pipeline would write outside an attachment.
  void check_fit(const engine::Draw& draw);
};

// Clears what a rendering with this area, layers and views would cover, of an image that it need not draw to.
void record_clear(CommandBuffer& commands, const VkRenderingInfo& region, const fixed_function::Surface& surface,
                  const VkClearValue& value);

}  // namespace scoria::icd
