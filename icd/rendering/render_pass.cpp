#include "icd/rendering/render_pass.h"

#include <algorithm>

#include "fixed_function/formats/format.h"
#include "icd/api/structures.h"
#include "icd/device/device.h"
#include "support/arena.h"
#include "support/error.h"

namespace scoria::icd {
namespace {

using engine::RenderTarget;

bool has_aspect(VkFormat id, VkImageAspectFlagBits aspect) {
  const fixed_function::Format& format = fixed_function::format_of(id);
  const bool has_depth = format.depth_plane != VK_FORMAT_UNDEFINED;
  const bool has_stencil = format.stencil_plane != VK_FORMAT_UNDEFINED;
  if (aspect == VK_IMAGE_ASPECT_COLOR_BIT) return !has_depth && !has_stencil;
  return aspect == VK_IMAGE_ASPECT_DEPTH_BIT ? has_depth : has_stencil;
}

// Takes the subpasses in order. An attachment is cleared where it is first used, which is apart for each view.
class Planner {
 public:
  explicit Planner(std::span<const VkAttachmentDescription2> attachments)
      : attachments_(attachments), used_views_(attachments.size()) {}

  Subpass plan(const VkSubpassDescription2& description) {
    Subpass subpass = {.view_mask = description.viewMask};
    add_colors(description, subpass);
    add_depth_and_stencil(description, subpass);

    // Inputs come first, so that what a shader reads has been cleared by a command of its own.
    for (const auto& input : std::span(description.pInputAttachments, description.inputAttachmentCount)) {
      use(input.attachment, subpass, {});
    }
    for (const Subpass::Slot& slot : subpass.slots) use(slot.attachment, subpass, subpass.slots);
    for (const Subpass::Slot& slot : subpass.slots) use(slot.resolve_attachment, subpass, {});
    return subpass;
  }

  uint32_t clear_value_count() const { return clear_value_count_; }

 private:
  const VkAttachmentDescription2& attachment(uint32_t index) const {
    if (index >= attachments_.size()) {
      fail(ErrorKind::invalid_input, "a subpass names attachment {}, of {}", index, attachments_.size());
    }
    return attachments_[index];
  }

  bool provides(const VkAttachmentReference2* reference, uint32_t slot) const {
    return reference && reference->attachment != VK_ATTACHMENT_UNUSED &&
           has_aspect(attachment(reference->attachment).format, aspect_of_slot(slot));
  }

  void fill(Subpass& subpass, uint32_t index, const VkAttachmentReference2* target,
            const VkAttachmentReference2* resolve_target) const {
    if (!provides(target, index)) return;
    Subpass::Slot& slot = subpass.slots[index];
    slot = {.attachment = target->attachment, .format = attachment(target->attachment).format};
    if (!provides(resolve_target, index)) return;
    slot.resolve_attachment = resolve_target->attachment;
    slot.resolve_mode = fixed_function::format_of(slot.format).is_integer() ? VK_RESOLVE_MODE_SAMPLE_ZERO_BIT
                                                                            : VK_RESOLVE_MODE_AVERAGE_BIT;
  }

  void add_colors(const VkSubpassDescription2& description, Subpass& subpass) const {
    check_color_attachment_count(description.colorAttachmentCount);
    for (uint32_t i = 0; i < description.colorAttachmentCount; ++i) {
      fill(subpass, i, &description.pColorAttachments[i],
           description.pResolveAttachments ? &description.pResolveAttachments[i] : nullptr);
    }
  }

  void add_depth_and_stencil(const VkSubpassDescription2& description, Subpass& subpass) const {
    const auto* resolve = find_extension<const VkSubpassDescriptionDepthStencilResolve>(
        description, VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_DEPTH_STENCIL_RESOLVE);
    for (const uint32_t slot : {RenderTarget::depth, RenderTarget::stencil}) {
      fill(subpass, slot, description.pDepthStencilAttachment,
           resolve ? resolve->pDepthStencilResolveAttachment : nullptr);
      if (subpass.slots[slot].resolve_attachment == VK_ATTACHMENT_UNUSED) continue;
      subpass.slots[slot].resolve_mode =
          slot == RenderTarget::depth ? resolve->depthResolveMode : resolve->stencilResolveMode;
    }
  }

  // A clear becomes the load operation of one of `slots` if it can.
  void use(uint32_t index, Subpass& subpass, std::span<Subpass::Slot> slots) {
    if (index == VK_ATTACHMENT_UNUSED) return;
    const VkAttachmentDescription2& description = attachment(index);
    const uint32_t views = std::max(subpass.view_mask, 1U);
    const uint32_t new_views = views & ~used_views_[index];
    used_views_[index] |= views;
    if (new_views == 0) return;

    for (const auto aspect : {VK_IMAGE_ASPECT_COLOR_BIT, VK_IMAGE_ASPECT_DEPTH_BIT, VK_IMAGE_ASPECT_STENCIL_BIT}) {
      const auto load = aspect == VK_IMAGE_ASPECT_STENCIL_BIT ? description.stencilLoadOp : description.loadOp;
      if (load != VK_ATTACHMENT_LOAD_OP_CLEAR || !has_aspect(description.format, aspect)) continue;
      clear_value_count_ = std::max(clear_value_count_, index + 1);
      uint32_t slot = 0;
      while (slot < slots.size() && (slots[slot].attachment != index || aspect_of_slot(slot) != aspect)) ++slot;
      if (slot < slots.size() && new_views == views) {
        slots[slot].clears = true;
      } else {
        subpass.clears.push_back({index, aspect, new_views & subpass.view_mask});
      }
    }
  }

  std::span<const VkAttachmentDescription2> attachments_;
  std::vector<uint32_t> used_views_;  // Without multiview, bit 0 stands for all layers.
  uint32_t clear_value_count_ = 0;
};

// Only what a plan depends on is carried over from the first version of these structures.
const VkAttachmentReference2* upgrade(const VkAttachmentReference* references, uint32_t count, Arena& arena) {
  const std::span upgraded = arena.make_array<VkAttachmentReference2>(references ? count : 0);
  for (size_t i = 0; i < upgraded.size(); ++i) upgraded[i].attachment = references[i].attachment;
  return upgraded.data();
}

VkRenderPassCreateInfo2 upgrade(const VkRenderPassCreateInfo& info, Arena& arena) {
  const std::span attachments = arena.make_array<VkAttachmentDescription2>(info.attachmentCount);
  for (size_t i = 0; i < attachments.size(); ++i) {
    const VkAttachmentDescription& old = info.pAttachments[i];
    attachments[i] = {.format = old.format, .loadOp = old.loadOp, .stencilLoadOp = old.stencilLoadOp};
  }

  const auto* multiview =
      find_extension<const VkRenderPassMultiviewCreateInfo>(info, VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO);
  const std::span subpasses = arena.make_array<VkSubpassDescription2>(info.subpassCount);
  for (size_t i = 0; i < subpasses.size(); ++i) {
    const VkSubpassDescription& old = info.pSubpasses[i];
    subpasses[i] = {.viewMask = multiview && i < multiview->subpassCount ? multiview->pViewMasks[i] : 0,
                    .inputAttachmentCount = old.inputAttachmentCount,
                    .pInputAttachments = upgrade(old.pInputAttachments, old.inputAttachmentCount, arena),
                    .colorAttachmentCount = old.colorAttachmentCount,
                    .pColorAttachments = upgrade(old.pColorAttachments, old.colorAttachmentCount, arena),
                    .pResolveAttachments = upgrade(old.pResolveAttachments, old.colorAttachmentCount, arena),
                    .pDepthStencilAttachment = upgrade(old.pDepthStencilAttachment, 1, arena)};
  }
  return {.attachmentCount = info.attachmentCount,
          .pAttachments = attachments.data(),
          .subpassCount = info.subpassCount,
          .pSubpasses = subpasses.data()};
}

}  // namespace

RenderPass::RenderPass(const VkRenderPassCreateInfo2& info) : attachment_count_(info.attachmentCount) {
  Planner planner({info.pAttachments, info.attachmentCount});
  subpasses_.reserve(info.subpassCount);
  for (const auto& subpass : std::span(info.pSubpasses, info.subpassCount)) subpasses_.push_back(planner.plan(subpass));
  clear_value_count_ = planner.clear_value_count();
}

const Subpass& RenderPass::subpass(uint32_t index) const {
  if (index >= subpasses_.size()) {
    fail(ErrorKind::invalid_input, "there is no subpass {} in a render pass of {}", index, subpasses_.size());
  }
  return subpasses_[index];
}

void api::create_render_pass(Device& device, const VkRenderPassCreateInfo& info, const VkAllocationCallbacks* callbacks,
                             VkRenderPass& pass) {
  Arena arena;
  create_render_pass2(device, upgrade(info, arena), callbacks, pass);
}

void api::create_render_pass2(Device& device, const VkRenderPassCreateInfo2& info,
                              const VkAllocationCallbacks* callbacks, VkRenderPass& pass) {
  pass = device.create<RenderPass>(callbacks, info);
}

void api::destroy_render_pass(Device&, RenderPass* pass, const VkAllocationCallbacks* callbacks) {
  destroy(pass, callbacks);
}

// No edge of a render area costs more than another.
void api::get_render_area_granularity(Device&, RenderPass*, VkExtent2D& granularity) { granularity = {1, 1}; }

}  // namespace scoria::icd
