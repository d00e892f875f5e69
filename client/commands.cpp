#include "client/commands.h"

#include <utility>

#include "client/graphics.h"

namespace scoria::client {
namespace {

VkRenderingAttachmentInfo attachment_info(const Attachment& attachment, VkImageAspectFlags aspect) {
  if (!attachment.image || !(aspects_of(attachment.image->options().format) & aspect)) {
    return {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO};
  }
  return {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
          .imageView = attachment.view ? attachment.view : attachment.image->view(),
          .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
          .resolveMode = attachment.resolve ? VK_RESOLVE_MODE_AVERAGE_BIT : VK_RESOLVE_MODE_NONE,
          .resolveImageView = attachment.resolve ? attachment.resolve->view() : VK_NULL_HANDLE,
          .resolveImageLayout = VK_IMAGE_LAYOUT_GENERAL,
          .loadOp = attachment.clear ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD,
          .storeOp = attachment.store,
          .clearValue = attachment.clear.value_or(VkClearValue{})};
}

VkOffset3D far_corner(VkExtent3D extent) {
  return {static_cast<int32_t>(extent.width), static_cast<int32_t>(extent.height), static_cast<int32_t>(extent.depth)};
}

}  // namespace

Commands::Commands(const Device& device)
    : device_(device),
      pool_(device.create(
          vkCreateCommandPool, vkDestroyCommandPool,
          {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = device.queue_family()})),
      fence_(device.create(vkCreateFence, vkDestroyFence, {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO})) {
  const VkCommandBufferAllocateInfo allocation{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                               .commandPool = pool_,
                                               .level = VK_COMMAND_BUFFER_LEVEL_PRIMARY,
                                               .commandBufferCount = 1};
  device.check(vkAllocateCommandBuffers(device.handle(), &allocation, &handle_), "vkAllocateCommandBuffers");
  reset();
}

Commands& Commands::reset() {
  device_.check(vkResetCommandPool(device_.handle(), pool_, 0), "vkResetCommandPool");
  sets_.clear();
  recording_ = true;
  const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  device_.check(vkBeginCommandBuffer(handle_, &begin), "vkBeginCommandBuffer");
  return *this;
}

Commands& Commands::bind(const Pipeline& pipeline, const std::vector<Descriptor>& descriptors) {
  bind_pipeline(pipeline);
  if (descriptors.empty() && pipeline.bindings().empty()) return *this;
  return bind_set(sets_.emplace_back(device_, pipeline, descriptors));
}

Commands& Commands::bind_pipeline(const Pipeline& pipeline) {
  bound_layout_ = pipeline.layout();
  bind_point_ = pipeline.bind_point();
  bound_stages_ = pipeline.stages();
  vkCmdBindPipeline(handle_, bind_point_, pipeline.pipeline());
  return *this;
}

Commands& Commands::bind_set(const DescriptorSet& set) {
  VkDescriptorSet handle = set.handle();
  vkCmdBindDescriptorSets(handle_, bind_point_, bound_layout_, 0, 1, &handle, 0, nullptr);
  return *this;
}

Commands& Commands::push_bytes(std::span<const std::byte> constants) {
  vkCmdPushConstants(handle_, bound_layout_, bound_stages_, 0, constants.size(), constants.data());
  return *this;
}

Commands& Commands::dispatch(uint32_t x, uint32_t y, uint32_t z) {
  vkCmdDispatch(handle_, x, y, z);
  return *this;
}

Commands& Commands::begin(const Rendering& rendering) {
  std::vector<VkRenderingAttachmentInfo> colors;
  colors.reserve(rendering.colors.size());
  for (const Attachment& color : rendering.colors) colors.push_back(attachment_info(color, VK_IMAGE_ASPECT_COLOR_BIT));
  const VkRenderingAttachmentInfo depth = attachment_info(rendering.depth_stencil, VK_IMAGE_ASPECT_DEPTH_BIT);
  const VkRenderingAttachmentInfo stencil = attachment_info(rendering.depth_stencil, VK_IMAGE_ASPECT_STENCIL_BIT);
  const VkRenderingInfo info{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                             .renderArea = rendering.area,
                             .layerCount = rendering.layers,
                             .viewMask = rendering.view_mask,
                             .colorAttachmentCount = static_cast<uint32_t>(colors.size()),
                             .pColorAttachments = colors.data(),
                             .pDepthAttachment = depth.imageView ? &depth : nullptr,
                             .pStencilAttachment = stencil.imageView ? &stencil : nullptr};
  vkCmdBeginRendering(handle_, &info);
  return set_viewport_and_scissor(rendering.area);
}

Commands& Commands::begin(const RenderPass& pass) {
  const VkRenderPassBeginInfo info = pass.begin_info();
  vkCmdBeginRenderPass(handle_, &info, VK_SUBPASS_CONTENTS_INLINE);
  in_render_pass_ = true;
  return set_viewport_and_scissor(info.renderArea);
}

Commands& Commands::set_viewport_and_scissor(VkRect2D area) {
  const VkViewport viewport = viewport_of(area);
  vkCmdSetViewport(handle_, 0, 1, &viewport);
  vkCmdSetScissor(handle_, 0, 1, &area);
  return *this;
}

Commands& Commands::end() {
  std::exchange(in_render_pass_, false) ? vkCmdEndRenderPass(handle_) : vkCmdEndRendering(handle_);
  return *this;
}

Commands& Commands::bind_vertices(const Buffer& buffer, uint32_t binding) {
  VkBuffer handle = buffer.handle();
  const VkDeviceSize offset = 0;
  vkCmdBindVertexBuffers(handle_, binding, 1, &handle, &offset);
  return *this;
}

Commands& Commands::bind_indices(const Buffer& buffer, VkIndexType type) {
  vkCmdBindIndexBuffer(handle_, buffer.handle(), 0, type);
  return *this;
}

Commands& Commands::draw(uint32_t vertices, uint32_t instances, uint32_t first_vertex, uint32_t first_instance) {
  vkCmdDraw(handle_, vertices, instances, first_vertex, first_instance);
  return *this;
}

Commands& Commands::draw_indexed(uint32_t indices, uint32_t instances, uint32_t first_index, int32_t vertex_offset,
                                 uint32_t first_instance) {
  vkCmdDrawIndexed(handle_, indices, instances, first_index, vertex_offset, first_instance);
  return *this;
}

Commands& Commands::blit(const Image& from, uint32_t from_level, const Image& to, uint32_t to_level, VkFilter filter) {
  const VkImageBlit region{.srcSubresource = from.layers({from_level}),
                           .srcOffsets = {{}, far_corner(from.extent(from_level))},
                           .dstSubresource = to.layers({to_level}),
                           .dstOffsets = {{}, far_corner(to.extent(to_level))}};
  vkCmdBlitImage(handle_, from.handle(), VK_IMAGE_LAYOUT_GENERAL, to.handle(), VK_IMAGE_LAYOUT_GENERAL, 1, &region,
                 filter);
  return *this;
}

Commands& Commands::barrier() {
  const VkMemoryBarrier memory{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                               .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
  vkCmdPipelineBarrier(handle_, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                       VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &memory, 0, nullptr, 0,
                       nullptr);
  return *this;
}

VkCommandBuffer Commands::finish() {
  if (std::exchange(recording_, false)) {
    barrier();
    device_.check(vkEndCommandBuffer(handle_), "vkEndCommandBuffer");
  }
  return handle_;
}

void Commands::run() {
  finish();
  const VkSubmitInfo submit{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &handle_};
  device_.check(vkQueueSubmit(device_.queue(), 1, &submit, fence_), "vkQueueSubmit");
  device_.check(vkWaitForFences(device_.handle(), 1, fence_.address(), VK_TRUE, UINT64_MAX), "vkWaitForFences");
  device_.check(vkResetFences(device_.handle(), 1, fence_.address()), "vkResetFences");
}

}  // namespace scoria::client
