#include "icd/rendering/rendering.h"

#include <array>
#include <utility>

#include "fixed_function/formats/format.h"
#include "icd/commands/command_buffer.h"
#include "icd/images/image_view.h"
#include "support/error.h"

namespace scoria::icd {
namespace {

using engine::RenderTarget;
using fixed_function::Surface;

using Attachments = std::array<const VkRenderingAttachmentInfo*, attachment_slots>;

// Null where there is none.
Attachments attachments_of(const VkRenderingInfo& info) {
  check_color_attachment_count(info.colorAttachmentCount);
  Attachments attachments = {};
  for (uint32_t i = 0; i < info.colorAttachmentCount; ++i) attachments[i] = &info.pColorAttachments[i];
  attachments[RenderTarget::depth] = info.pDepthAttachment;
  attachments[RenderTarget::stencil] = info.pStencilAttachment;
  for (const VkRenderingAttachmentInfo*& attachment : attachments) {
    if (attachment && !attachment->imageView) attachment = nullptr;
  }
  return attachments;
}

VkRect2D cut(VkRect2D area, uint32_t width, uint32_t height) {
  const auto cut_side = [](int32_t& offset, uint32_t& extent, int64_t size) {
    const int64_t end = std::clamp<int64_t>(int64_t{offset} + extent, 0, size);
    offset = std::clamp<int64_t>(offset, 0, size);
    extent = end - offset;
  };
  cut_side(area.offset.x, area.extent.width, width);
  cut_side(area.offset.y, area.extent.height, height);
  return area;
}

uint32_t layers_reached(const VkRenderingInfo& info) {
  return info.viewMask ? std::bit_width(info.viewMask) : info.layerCount;
}

// The area is cut to the surface, as a window that has just been resized may need.
VkRect2D fit(VkRect2D area, const VkRenderingInfo& info, const Surface& surface) {
  if (layers_reached(info) > surface.layers) {
    fail(ErrorKind::invalid_input, "the rendering reaches {} layers, but an attachment has {}", layers_reached(info),
         surface.layers);
  }
  return cut(area, surface.width, surface.height);
}

// Calls `visit(first, count)` with each run of the layers that are rendered.
template <typename Visit>
void for_each_layer_run(const VkRenderingInfo& info, const Visit& visit) {
  if (info.viewMask == 0) return visit(0, info.layerCount);
  for (uint64_t views = info.viewMask; views != 0;) {
    const int first = std::countr_zero(views);
    const int count = std::countr_one(views >> first);
    visit(first, count);
    views &= ~uint64_t{0} << (first + count);
  }
}

bool is_empty(VkRect2D area) { return area.extent.width == 0 || area.extent.height == 0; }

RenderTarget make_target(const VkRenderingInfo& info, const Attachments& attachments) {
  RenderTarget target = {.area = cut(info.renderArea, engine::max_framebuffer_side, engine::max_framebuffer_side),
                         .layers = layers_reached(info),
                         .view_mask = info.viewMask};
  for (uint32_t slot = 0; slot < attachment_slots; ++slot) {
    if (!attachments[slot]) continue;
    target.attachments[slot] = unwrap(attachments[slot]->imageView)->surface(aspect_of_slot(slot));
    target.area = fit(target.area, info, target.attachments[slot]);
  }
  return target;
}

void plan_resolve(const VkRenderingInfo& info, const RenderTarget& target, uint32_t slot,
                  const VkRenderingAttachmentInfo& attachment, Rendering& rendering) {
  if (attachment.resolveMode == VK_RESOLVE_MODE_NONE || !attachment.resolveImageView) return;
  const Surface destination = unwrap(attachment.resolveImageView)->surface(aspect_of_slot(slot));
  const VkRect2D area = fit(target.area, info, destination);
  if (is_empty(area)) return;
  for_each_layer_run(info, [&](uint32_t first, uint32_t count) {
    rendering.resolves.push_back({destination.window(area, first, count),
                                  target.attachments[slot].window(area, first, count), attachment.resolveMode});
  });
}

}  // namespace

void check_color_attachment_count(uint32_t count) {
  if (count > fixed_function::max_color_attachments) {
    fail(ErrorKind::over_limit, "there are {} colour attachments, past maxColorAttachments, {}", count,
         fixed_function::max_color_attachments);
  }
}

void Rendering::check_fit(const engine::Draw& draw) {
  const engine::RasterState& state = *draw.state;
  if (!target || std::exchange(checked, &state) == &state || state.discards_primitives) return;
  for (uint32_t slot = 0; slot < attachment_slots; ++slot) {
    const Surface& surface = target->attachments[slot];
    if (!surface.address) continue;
    if (state.samples > surface.samples) {
      fail(ErrorKind::invalid_input, "the pipeline renders {} samples, but an attachment has {}", state.samples,
           surface.samples);
    }
    const uint32_t bytes = fixed_function::format_of(surface.format).bytes;
    if (slot < state.texel_bytes.size() && state.texel_bytes[slot] > bytes) {
      fail(ErrorKind::invalid_input, "the pipeline's format for attachment {} has {} bytes, but the image's has {}",
           slot, state.texel_bytes[slot], bytes);
    }
  }
}

void record_clear(CommandBuffer& commands, const VkRenderingInfo& region, const Surface& surface,
                  const VkClearValue& value) {
  const VkRect2D area = fit(region.renderArea, region, surface);
  if (is_empty(area)) return;
  for_each_layer_run(region, [&](uint32_t first, uint32_t count) {
    commands.record_transfer(engine::ClearSurface{surface.window(area, first, count), value});
  });
}

// A rendering that resumes another clears nothing, and one that is suspended resolves nothing.
void api::cmd_begin_rendering(CommandBuffer& commands, const VkRenderingInfo& info) {
  const Attachments attachments = attachments_of(info);
  const RenderTarget& target = *commands.arena().make<RenderTarget>(make_target(info, attachments));
  commands.record(engine::command::BeginRendering{&target});
  commands.rendering() = {.is_active = true, .view_mask = info.viewMask, .target = &target};

  for (uint32_t slot = 0; slot < attachment_slots; ++slot) {
    const VkRenderingAttachmentInfo* attachment = attachments[slot];
    if (!attachment) continue;
    if (attachment->loadOp == VK_ATTACHMENT_LOAD_OP_CLEAR && !(info.flags & VK_RENDERING_RESUMING_BIT)) {
      commands.record(engine::ClearAttachment{slot, attachment->clearValue, {target.area, 0, target.layers}});
    }
    if (!(info.flags & VK_RENDERING_SUSPENDING_BIT))
      plan_resolve(info, target, slot, *attachment, commands.rendering());
  }
}

void api::cmd_end_rendering(CommandBuffer& commands) {
  commands.record(engine::command::FinishDraws{});
  for (const engine::ResolveSurface& resolve : commands.rendering().resolves) commands.record_transfer(resolve);
  commands.rendering() = {};
}

void api::cmd_clear_attachments(CommandBuffer& commands, std::span<const VkClearAttachment> attachments,
                                std::span<const VkClearRect> rects) {
  if (!commands.rendering().is_active) fail(ErrorKind::invalid_input, "the clear must be inside a render pass");
  for (const VkClearAttachment& attachment : attachments) {
    for (uint32_t slot = 0; slot < attachment_slots; ++slot) {
      if (!(attachment.aspectMask & aspect_of_slot(slot))) continue;
      if (slot < RenderTarget::depth && slot != attachment.colorAttachment) continue;
      for (const VkClearRect& rect : rects) {
        commands.record(engine::ClearAttachment{slot, attachment.clearValue, rect, /*is_conditional=*/true});
      }
    }
  }
}

}  // namespace scoria::icd
