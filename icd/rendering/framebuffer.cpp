// VkFramebuffer, and the commands that take one through the subpasses of a render pass.
#include <algorithm>
#include <array>
#include <vector>

#include "icd/api/structures.h"
#include "icd/commands/command_buffer.h"
#include "icd/device/device.h"
#include "icd/images/image_view.h"
#include "support/error.h"

namespace scoria::icd {

class Framebuffer : public Object {
 public:
  explicit Framebuffer(const VkFramebufferCreateInfo& info) : layers_(info.layers) {
    if (info.flags & VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT) return;
    views_.assign(info.pAttachments, info.pAttachments + info.attachmentCount);
  }

  uint32_t layers() const { return layers_; }

  std::span<const VkImageView> views(const VkRenderPassBeginInfo& info) const {
    const auto* given = find_extension<const VkRenderPassAttachmentBeginInfo>(
        info, VK_STRUCTURE_TYPE_RENDER_PASS_ATTACHMENT_BEGIN_INFO);
    if (given && views_.empty()) return {given->pAttachments, given->attachmentCount};
    return views_;
  }

 private:
  uint32_t layers_;
  std::vector<VkImageView> views_;
};

namespace {

using engine::RenderTarget;

VkRenderingAttachmentInfo attachment_info(const RenderPassInstance& instance, const Subpass::Slot& slot) {
  if (slot.attachment == VK_ATTACHMENT_UNUSED) return {};
  const bool resolves = slot.resolve_attachment != VK_ATTACHMENT_UNUSED;
  return {.imageView = instance.views[slot.attachment],
          .resolveMode = slot.resolve_mode,
          .resolveImageView = resolves ? instance.views[slot.resolve_attachment] : nullptr,
          .loadOp = slot.clears ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD,
          .clearValue = instance.clear_values[slot.attachment]};
}

void begin_subpass(CommandBuffer& commands) {
  const RenderPassInstance& instance = commands.render_pass();
  const Subpass& subpass = instance.pass->subpass(instance.subpass);
  for (const Subpass::Clear& clear : subpass.clears) {
    record_clear(commands, {.renderArea = instance.area, .layerCount = instance.layers, .viewMask = clear.view_mask},
                 unwrap(instance.views[clear.attachment])->surface(clear.aspect),
                 instance.clear_values[clear.attachment]);
  }

  std::array<VkRenderingAttachmentInfo, attachment_slots> attachments = {};
  for (uint32_t i = 0; i < attachment_slots; ++i) attachments[i] = attachment_info(instance, subpass.slots[i]);
  api::cmd_begin_rendering(commands, {.renderArea = instance.area,
                                      .layerCount = instance.layers,
                                      .viewMask = subpass.view_mask,
                                      .colorAttachmentCount = fixed_function::max_color_attachments,
                                      .pColorAttachments = attachments.data(),
                                      .pDepthAttachment = &attachments[RenderTarget::depth],
                                      .pStencilAttachment = &attachments[RenderTarget::stencil]});
}

}  // namespace

void api::create_framebuffer(Device& device, const VkFramebufferCreateInfo& info,
                             const VkAllocationCallbacks* callbacks, VkFramebuffer& framebuffer) {
  framebuffer = device.create<Framebuffer>(callbacks, info);
}

void api::destroy_framebuffer(Device&, Framebuffer* framebuffer, const VkAllocationCallbacks* callbacks) {
  destroy(framebuffer, callbacks);
}

void api::cmd_begin_render_pass(CommandBuffer& commands, const VkRenderPassBeginInfo& info, VkSubpassContents) {
  const RenderPass& pass = *unwrap(info.renderPass);
  const Framebuffer& framebuffer = *unwrap(info.framebuffer);
  const std::span<const VkImageView> views = framebuffer.views(info);
  if (views.size() != pass.attachment_count()) {
    fail(ErrorKind::invalid_input, "the render pass has {} attachments, but is given {}", pass.attachment_count(),
         views.size());
  }
  if (info.clearValueCount < pass.clear_value_count()) {
    fail(ErrorKind::invalid_input, "the render pass needs {} clear values, but is given {}", pass.clear_value_count(),
         info.clearValueCount);
  }
  RenderPassInstance& instance = commands.render_pass();
  instance = {.pass = &pass,
              .area = info.renderArea,
              .layers = framebuffer.layers(),
              .views = commands.arena().make_array<VkImageView>(views.size()),
              .clear_values = commands.arena().make_array<VkClearValue>(views.size())};
  std::ranges::copy(views, instance.views.begin());
  std::copy_n(info.pClearValues, pass.clear_value_count(), instance.clear_values.begin());
  begin_subpass(commands);
}

void api::cmd_begin_render_pass2(CommandBuffer& commands, const VkRenderPassBeginInfo& info,
                                 const VkSubpassBeginInfo& begin) {
  cmd_begin_render_pass(commands, info, begin.contents);
}

void api::cmd_next_subpass(CommandBuffer& commands, VkSubpassContents) {
  if (!commands.render_pass().pass) fail(ErrorKind::invalid_input, "no render pass has begun");
  cmd_end_rendering(commands);
  ++commands.render_pass().subpass;
  begin_subpass(commands);
}

void api::cmd_next_subpass2(CommandBuffer& commands, const VkSubpassBeginInfo& begin, const VkSubpassEndInfo&) {
  cmd_next_subpass(commands, begin.contents);
}

void api::cmd_end_render_pass(CommandBuffer& commands) {
  cmd_end_rendering(commands);
  commands.render_pass() = {};
}

void api::cmd_end_render_pass2(CommandBuffer& commands, const VkSubpassEndInfo&) { cmd_end_render_pass(commands); }

}  // namespace scoria::icd
