// VkRenderPass: a plan of one rendering for each subpass. Each ends before the next begins, and images have one layout,
// so dependencies and layouts mean nothing here.
#pragma once

#include <array>
#include <vector>

#include "icd/api/object.h"
#include "icd/rendering/rendering.h"

namespace scoria::icd {

struct Subpass {
  struct Slot {
    uint32_t attachment = VK_ATTACHMENT_UNUSED;
    VkFormat format = VK_FORMAT_UNDEFINED;
    bool clears = false;
    uint32_t resolve_attachment = VK_ATTACHMENT_UNUSED;
    VkResolveModeFlagBits resolve_mode = VK_RESOLVE_MODE_NONE;
  };

  // One that a slot's load operation cannot stand for: of an input or a resolve target, or of only some views.
  struct Clear {
    uint32_t attachment = 0;
    VkImageAspectFlagBits aspect = VK_IMAGE_ASPECT_COLOR_BIT;
    uint32_t view_mask = 0;
  };

  std::array<Slot, attachment_slots> slots;
  uint32_t view_mask = 0;
  std::vector<Clear> clears;  // These come before the rendering.
};

class RenderPass : public Object {
 public:
  explicit RenderPass(const VkRenderPassCreateInfo2& info);

  uint32_t attachment_count() const { return attachment_count_; }
  // Up to that of the last attachment that is cleared.
  uint32_t clear_value_count() const { return clear_value_count_; }
  // Throws Error if there is no such subpass.
  const Subpass& subpass(uint32_t index) const;

 private:
  uint32_t attachment_count_;
  uint32_t clear_value_count_;
  std::vector<Subpass> subpasses_;
};

// The render pass that a command buffer is in. What it points to is in the command buffer's arena.
struct RenderPassInstance {
  const RenderPass* pass = nullptr;
  uint32_t subpass = 0;
  VkRect2D area = {};
  uint32_t layers = 0;
  std::span<VkImageView> views;  // These two are by attachment.
  std::span<VkClearValue> clear_values;
};

}  // namespace scoria::icd
