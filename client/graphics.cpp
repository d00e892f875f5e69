#include "client/graphics.h"

#include <algorithm>
#include <deque>

namespace scoria::client {
namespace {

template <typename T>
uint32_t count_of(const std::vector<T>& items) {
  return static_cast<uint32_t>(items.size());
}

VkFormat format_of(const Attachment& attachment) {
  return attachment.image ? attachment.image->options().format : VK_FORMAT_UNDEFINED;
}

bool is_dynamic(const GraphicsOptions& options, VkDynamicState state) {
  return std::find(options.dynamic.begin(), options.dynamic.end(), state) != options.dynamic.end();
}

VkShaderStageFlags stages_of(const GraphicsOptions& options) {
  VkShaderStageFlags stages = VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;
  for (const MiddleStage& middle : options.middle_stages) stages |= middle.stage;
  return stages;
}

VkPipelineViewportStateCreateInfo viewport_state(const GraphicsOptions& options) {
  if (options.viewport_info) return *options.viewport_info;
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
          .viewportCount = is_dynamic(options, VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT) ? 0U : 1U,
          .pViewports = options.viewport ? &*options.viewport : nullptr,
          .scissorCount = is_dynamic(options, VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT) ? 0U : 1U,
          .pScissors = options.scissor ? &*options.scissor : nullptr};
}

std::vector<VkDynamicState> dynamic_states(const GraphicsOptions& options) {
  std::vector<VkDynamicState> states = options.dynamic;
  const auto add = [&](VkDynamicState state, VkDynamicState with_count) {
    if (!is_dynamic(options, state) && !is_dynamic(options, with_count)) states.push_back(state);
  };
  if (!options.viewport) add(VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT);
  if (!options.scissor) add(VK_DYNAMIC_STATE_SCISSOR, VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT);
  return states;
}

VkPipelineRasterizationStateCreateInfo rasterization_state(const GraphicsOptions& options) {
  const DepthBias bias = options.depth_bias.value_or(DepthBias{});
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
          .pNext = options.rasterization_next,
          .depthClampEnable = options.depth_clamp,
          .rasterizerDiscardEnable = options.rasterizer_discard,
          .polygonMode = options.polygon_mode,
          .cullMode = options.cull_mode,
          .frontFace = options.front_face,
          .depthBiasEnable = options.depth_bias.has_value(),
          .depthBiasConstantFactor = bias.constant,
          .depthBiasClamp = bias.clamp,
          .depthBiasSlopeFactor = bias.slope,
          .lineWidth = options.line_width};
}

VkPipelineMultisampleStateCreateInfo multisample_state(const GraphicsOptions& options) {
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
          .rasterizationSamples = options.samples,
          .sampleShadingEnable = options.min_sample_shading.has_value(),
          .minSampleShading = options.min_sample_shading.value_or(0),
          .pSampleMask = &options.sample_mask,
          .alphaToCoverageEnable = options.alpha_to_coverage,
          .alphaToOneEnable = options.alpha_to_one};
}

VkPipelineDepthStencilStateCreateInfo depth_stencil_state(const GraphicsOptions& options) {
  const VkStencilOpState front = options.stencil.value_or(VkStencilOpState{});
  const std::array bounds = options.depth_bounds.value_or(std::array{0.0F, 1.0F});
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
          .depthTestEnable = options.depth_test.has_value(),
          .depthWriteEnable = options.depth_test && options.depth_write,
          .depthCompareOp = options.depth_test.value_or(VK_COMPARE_OP_ALWAYS),
          .depthBoundsTestEnable = options.depth_bounds.has_value(),
          .stencilTestEnable = options.stencil.has_value(),
          .front = front,
          .back = options.back_stencil.value_or(front),
          .minDepthBounds = bounds[0],
          .maxDepthBounds = bounds[1]};
}

VkPipelineColorBlendStateCreateInfo blend_state(const GraphicsOptions& options, const std::vector<Blend>& blends) {
  const auto [red, green, blue, alpha] = options.blend_constants;
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
          .pNext = options.blend_next,
          .flags = options.blend_flags,
          .logicOpEnable = options.logic_op.has_value(),
          .logicOp = options.logic_op.value_or(VK_LOGIC_OP_COPY),
          .attachmentCount = count_of(blends),
          .pAttachments = blends.data(),
          .blendConstants = {red, green, blue, alpha}};
}

VkPipelineRenderingCreateInfo rendering_state(const GraphicsOptions& options) {
  const auto format_with = [format = options.depth_stencil_format](VkImageAspectFlags aspect) {
    return aspects_of(format) & aspect ? format : VK_FORMAT_UNDEFINED;
  };
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
          .pNext = options.next,
          .viewMask = options.view_mask,
          .colorAttachmentCount = count_of(options.color_formats),
          .pColorAttachmentFormats = options.color_formats.data(),
          .depthAttachmentFormat = format_with(VK_IMAGE_ASPECT_DEPTH_BIT),
          .stencilAttachmentFormat = format_with(VK_IMAGE_ASPECT_STENCIL_BIT)};
}

VkAttachmentDescription describe(const Attachment& attachment) {
  const VkAttachmentLoadOp load = attachment.clear ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD;
  return {.format = format_of(attachment),
          .samples = attachment.image->options().samples,
          .loadOp = load,
          .storeOp = attachment.store,
          .stencilLoadOp = load,
          .stencilStoreOp = attachment.store,
          .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
          .finalLayout = VK_IMAGE_LAYOUT_GENERAL};
}

}  // namespace

RenderPass::RenderPass(const Device& device, const Rendering& rendering) : area_(rendering.area) {
  std::vector<VkAttachmentDescription> descriptions;
  std::vector<VkImageView> views;
  const auto attach = [&](const Attachment& attachment, VkImageLayout layout) -> VkAttachmentReference {
    if (!attachment.image) return {VK_ATTACHMENT_UNUSED, layout};
    descriptions.push_back(describe(attachment));
    views.push_back(attachment.view ? attachment.view : attachment.image->view());
    clear_values_.push_back(attachment.clear.value_or(VkClearValue{}));
    return {count_of(views) - 1, layout};
  };
  std::vector<VkAttachmentReference> colors;
  std::vector<VkAttachmentReference> resolves;
  for (const Attachment& color : rendering.colors) {
    colors.push_back(attach(color, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL));
    resolves.push_back(attach({color.resolve}, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL));
  }
  const auto depth_stencil = attach(rendering.depth_stencil, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL);
  const VkSubpassDescription subpass{.colorAttachmentCount = count_of(colors),
                                     .pColorAttachments = colors.data(),
                                     .pResolveAttachments = resolves.data(),
                                     .pDepthStencilAttachment = &depth_stencil};
  const VkRenderPassMultiviewCreateInfo multiview{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO,
                                                  .subpassCount = 1,
                                                  .pViewMasks = &rendering.view_mask};
  pass_ = device.create(vkCreateRenderPass, vkDestroyRenderPass,
                        {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                         .pNext = rendering.view_mask ? &multiview : nullptr,
                         .attachmentCount = count_of(descriptions),
                         .pAttachments = descriptions.data(),
                         .subpassCount = 1,
                         .pSubpasses = &subpass});
  framebuffer_ = device.create(vkCreateFramebuffer, vkDestroyFramebuffer,
                               {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                .renderPass = pass_,
                                .attachmentCount = count_of(views),
                                .pAttachments = views.data(),
                                .width = area_.offset.x + area_.extent.width,
                                .height = area_.offset.y + area_.extent.height,
                                .layers = rendering.view_mask ? 1 : rendering.layers});
}

VkRenderPassBeginInfo RenderPass::begin_info() const {
  return {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
          .renderPass = pass_,
          .framebuffer = framebuffer_,
          .renderArea = area_,
          .clearValueCount = count_of(clear_values_),
          .pClearValues = clear_values_.data()};
}

void GraphicsOptions::render_to(const Rendering& rendering) {
  color_formats.clear();
  for (const Attachment& color : rendering.colors) {
    color_formats.push_back(format_of(color));
    if (color.image) samples = color.image->options().samples;
  }
  depth_stencil_format = format_of(rendering.depth_stencil);
  if (rendering.depth_stencil.image) samples = rendering.depth_stencil.image->options().samples;
  view_mask = rendering.view_mask;
}

GraphicsPipeline::GraphicsPipeline(const Device& device, std::span<const uint32_t> vertex,
                                   std::span<const uint32_t> fragment, const GraphicsOptions& options)
    : Pipeline(device, stages_of(options), options.bindings, options.push_constant_size) {
  adopt(create_graphics_pipeline(device, vertex, fragment, layout(), options));
}

Owned<VkPipeline> create_graphics_pipeline(const Device& device, std::span<const uint32_t> vertex,
                                           std::span<const uint32_t> fragment, VkPipelineLayout layout,
                                           const GraphicsOptions& options) {
  std::deque<ShaderStage> shaders;
  std::vector<VkPipelineShaderStageCreateInfo> stages;
  const auto add = [&](VkShaderStageFlagBits stage, std::span<const uint32_t> code, const char* entry_point) {
    stages.push_back(shaders.emplace_back(device, code, options.specializations).info(stage, entry_point));
  };
  if (!vertex.empty()) add(VK_SHADER_STAGE_VERTEX_BIT, vertex, options.vertex_entry_point);
  for (const MiddleStage& middle : options.middle_stages) add(middle.stage, middle.code, "main");
  if (!fragment.empty()) add(VK_SHADER_STAGE_FRAGMENT_BIT, fragment, options.fragment_entry_point);
  const VkPipelineVertexInputStateCreateInfo input{.sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
                                                   .pNext = options.vertex_input_next,
                                                   .vertexBindingDescriptionCount = count_of(options.vertex_bindings),
                                                   .pVertexBindingDescriptions = options.vertex_bindings.data(),
                                                   .vertexAttributeDescriptionCount = count_of(options.attributes),
                                                   .pVertexAttributeDescriptions = options.attributes.data()};
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = options.topology,
      .primitiveRestartEnable = options.primitive_restart};
  const VkPipelineTessellationStateCreateInfo tessellation{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO,
      .pNext = options.tessellation_next,
      .patchControlPoints = options.patch_control_points};
  const bool tessellates = options.topology == VK_PRIMITIVE_TOPOLOGY_PATCH_LIST;
  std::vector<Blend> blends = options.blends;
  blends.resize(options.color_formats.size(), no_blend);
  const std::vector<VkDynamicState> states = dynamic_states(options);
  const VkPipelineDynamicStateCreateInfo dynamic{.sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                                 .dynamicStateCount = count_of(states),
                                                 .pDynamicStates = states.data()};
  const auto viewport = viewport_state(options);
  const auto rasterization = rasterization_state(options);
  const auto multisample = multisample_state(options);
  const auto depth_stencil = depth_stencil_state(options);
  const auto blending = blend_state(options, blends);
  const auto rendering = rendering_state(options);
  const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          .pNext = options.render_pass ? options.next : &rendering,
                                          .flags = options.flags,
                                          .stageCount = count_of(stages),
                                          .pStages = stages.data(),
                                          .pVertexInputState = &input,
                                          .pInputAssemblyState = &assembly,
                                          .pTessellationState = tessellates ? &tessellation : nullptr,
                                          .pViewportState = &viewport,
                                          .pRasterizationState = &rasterization,
                                          .pMultisampleState = &multisample,
                                          .pDepthStencilState = &depth_stencil,
                                          .pColorBlendState = &blending,
                                          .pDynamicState = &dynamic,
                                          .layout = layout,
                                          .renderPass = options.render_pass,
                                          .subpass = options.subpass};
  VkPipeline pipeline = VK_NULL_HANDLE;
  device.check(vkCreateGraphicsPipelines(device.handle(), options.cache, 1, &info, nullptr, &pipeline),
               "vkCreateGraphicsPipelines");
  return {device.handle(), pipeline, vkDestroyPipeline};
}

VkViewport viewport_of(VkRect2D area) {
  return {static_cast<float>(area.offset.x),
          static_cast<float>(area.offset.y),
          static_cast<float>(area.extent.width),
          static_cast<float>(area.extent.height),
          0,
          1};
}

}  // namespace scoria::client
