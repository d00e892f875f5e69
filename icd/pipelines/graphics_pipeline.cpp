#include "icd/pipelines/graphics_pipeline.h"

#include <algorithm>
#include <array>
#include <memory>

#include "fixed_function/formats/format.h"
#include "icd/api/structures.h"
#include "icd/rendering/vertex_input.h"
#include "support/error.h"

namespace scoria::icd {
namespace {

using engine::RenderTarget;

template <typename T>
const T& required(const T* pointer, const char* name) {
  if (!pointer) fail(ErrorKind::invalid_input, "the pipeline needs {}, which is null", name);
  return *pointer;
}

void read_assembly(const VkPipelineInputAssemblyStateCreateInfo& info,
                   const VkPipelineRasterizationStateCreateInfo& rasterization, DrawState& state) {
  state.topology = info.topology;
  state.primitive_restart = info.primitiveRestartEnable;
  if (const auto* provoking = find_extension<const VkPipelineRasterizationProvokingVertexStateCreateInfoEXT>(
          rasterization, VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_PROVOKING_VERTEX_STATE_CREATE_INFO_EXT)) {
    state.provokes_last = provoking->provokingVertexMode == VK_PROVOKING_VERTEX_MODE_LAST_VERTEX_EXT;
  }
  if (const auto* stream = find_extension<const VkPipelineRasterizationStateStreamCreateInfoEXT>(
          rasterization, VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_STREAM_CREATE_INFO_EXT)) {
    if (stream->rasterizationStream >= ir::max_streams) {
      fail(ErrorKind::over_limit, "rasterizationStream is {}, but there are {} streams", stream->rasterizationStream,
           ir::max_streams);
    }
    state.rasterized_stream = stream->rasterizationStream;
  }
}

void read_tessellation(const VkPipelineTessellationStateCreateInfo& info, const DynamicStates& dynamic,
                       DrawState& state) {
  if (!dynamic.has(VK_DYNAMIC_STATE_PATCH_CONTROL_POINTS_EXT)) state.set_patch_corners(info.patchControlPoints);
  if (const auto* domain = find_extension<const VkPipelineTessellationDomainOriginStateCreateInfo>(
          info, VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_DOMAIN_ORIGIN_STATE_CREATE_INFO)) {
    state.domain_starts_below = domain->domainOrigin == VK_TESSELLATION_DOMAIN_ORIGIN_LOWER_LEFT;
  }
}

void read_rasterization(const VkPipelineRasterizationStateCreateInfo& info, DrawState& state) {
  const auto* clipping = find_extension<const VkPipelineRasterizationDepthClipStateCreateInfoEXT>(
      info, VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_DEPTH_CLIP_STATE_CREATE_INFO_EXT);
  state.clamps_depth = info.depthClampEnable;
  state.clips_depth = clipping ? clipping->depthClipEnable : !info.depthClampEnable;
  state.discards_primitives = info.rasterizerDiscardEnable;
  state.polygon_mode = info.polygonMode;
  state.cull_mode = info.cullMode;
  state.front_face = info.frontFace;
  state.biases_depth = info.depthBiasEnable;
  state.depth_bias = {info.depthBiasConstantFactor, info.depthBiasClamp, info.depthBiasSlopeFactor};
  state.line_width = info.lineWidth;
}

void read_lines(const VkPipelineRasterizationStateCreateInfo& info, DrawState& state) {
  const auto* lines = find_extension<const VkPipelineRasterizationLineStateCreateInfoEXT>(
      info, VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_LINE_STATE_CREATE_INFO_EXT);
  if (!lines) return;
  const VkLineRasterizationModeEXT mode = lines->lineRasterizationMode;
  if (mode == VK_LINE_RASTERIZATION_MODE_BRESENHAM_EXT) state.line_mode = engine::LineMode::bresenham;
  if (mode == VK_LINE_RASTERIZATION_MODE_RECTANGULAR_SMOOTH_EXT) state.line_mode = engine::LineMode::smooth;
  state.stipples_lines = lines->stippledLineEnable;
  state.set_stipple(lines->lineStippleFactor, lines->lineStipplePattern);
}

// Returns all but the first, or null if there are no more.
template <typename More, typename Value>
std::unique_ptr<const More> read_some(const Value& given, uint32_t count, Value& first) {
  check_viewport_count(count);
  first = given;
  if (count <= 1) return nullptr;
  auto more = std::make_unique<More>();
  std::copy_n(&given + 1, count - 1, more->begin());
  return more;
}

void read_viewports(const VkPipelineViewportStateCreateInfo* info, const DynamicStates& dynamic,
                    GraphicsPipelineState& state) {
  DrawState& fixed = state.fixed;
  if (!dynamic.has(VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT) && !dynamic.has(VK_DYNAMIC_STATE_VIEWPORT)) {
    const VkViewport& given = required(required(info, "pViewportState").pViewports, "pViewports");
    state.more_viewports = read_some<engine::MoreViewports>(given, info->viewportCount, fixed.viewport);
    fixed.more_viewports = state.more_viewports.get();
  }
  if (!dynamic.has(VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT) && !dynamic.has(VK_DYNAMIC_STATE_SCISSOR)) {
    const VkRect2D& given = required(required(info, "pViewportState").pScissors, "pScissors");
    state.more_scissors = read_some<engine::MoreScissors>(given, info->scissorCount, fixed.scissor);
    fixed.more_scissors = state.more_scissors.get();
  }
  if (!info) return;
  const auto* control = find_extension<const VkPipelineViewportDepthClipControlCreateInfoEXT>(
      *info, VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_DEPTH_CLIP_CONTROL_CREATE_INFO_EXT);
  fixed.near_is_minus_one = control && control->negativeOneToOne;
}

void read_multisample(const VkPipelineMultisampleStateCreateInfo& info, DrawState& state,
                      fixed_function::FragmentState& fragment) {
  const uint32_t samples = info.rasterizationSamples;
  if (samples != 1 && samples != 4) fail(ErrorKind::unsupported, "Scoria renders 1 or 4 samples, not {}", samples);
  state.samples = fragment.samples = samples;
  if (info.pSampleMask) state.sample_mask = *info.pSampleMask;
  fragment.sample_shading = info.sampleShadingEnable && info.minSampleShading * samples > 1;
  fragment.alpha_to_coverage = info.alphaToCoverageEnable != VK_FALSE;
  fragment.alpha_to_one = info.alphaToOneEnable != VK_FALSE;
}

void read_depth_stencil(const VkPipelineDepthStencilStateCreateInfo& info, DrawState& state) {
  state.tests_depth = info.depthTestEnable;
  state.writes_depth = info.depthWriteEnable;
  state.depth_compare = info.depthCompareOp;
  state.tests_depth_bounds = info.depthBoundsTestEnable;
  state.min_depth_bound = info.minDepthBounds;
  state.max_depth_bound = info.maxDepthBounds;
  state.tests_stencil = info.stencilTestEnable;
  state.front_stencil = info.front;
  state.back_stencil = info.back;
  constexpr VkFlags orders =
      VK_PIPELINE_DEPTH_STENCIL_STATE_CREATE_RASTERIZATION_ORDER_ATTACHMENT_DEPTH_ACCESS_BIT_EXT |
      VK_PIPELINE_DEPTH_STENCIL_STATE_CREATE_RASTERIZATION_ORDER_ATTACHMENT_STENCIL_ACCESS_BIT_EXT;
  state.orders_attachment_reads |= (info.flags & orders) != 0;
}

fixed_function::AdvancedBlend read_advanced_blend(const VkPipelineColorBlendStateCreateInfo& info) {
  const auto* given = find_extension<const VkPipelineColorBlendAdvancedStateCreateInfoEXT>(
      info, VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_ADVANCED_STATE_CREATE_INFO_EXT);
  if (!given) return {};
  return {given->srcPremultiplied != VK_FALSE, given->dstPremultiplied != VK_FALSE, given->blendOverlap};
}

// A logic operation turns blending off, even for the formats that it does not apply to.
void read_blending(const VkPipelineColorBlendStateCreateInfo& info, std::span<const VkFormat> formats,
                   const DynamicStates& dynamic, DrawState& state, fixed_function::FragmentState& fragment) {
  std::ranges::copy(info.blendConstants, state.blend_constants.begin());
  state.orders_attachment_reads |=
      (info.flags & VK_PIPELINE_COLOR_BLEND_STATE_CREATE_RASTERIZATION_ORDER_ATTACHMENT_ACCESS_BIT_EXT) != 0;
  if (info.logicOpEnable) {
    fragment.logic_op = dynamic.has(VK_DYNAMIC_STATE_LOGIC_OP_EXT) ? fixed_function::dynamic_logic_op : info.logicOp;
  }
  const auto* writes = find_extension<const VkPipelineColorWriteCreateInfoEXT>(
      info, VK_STRUCTURE_TYPE_PIPELINE_COLOR_WRITE_CREATE_INFO_EXT);
  if (writes && !dynamic.has(VK_DYNAMIC_STATE_COLOR_WRITE_ENABLE_EXT)) {
    state.set_written_colors({writes->pColorWriteEnables, writes->attachmentCount});
  }
  for (uint32_t i = 0; i < std::min<size_t>(info.attachmentCount, formats.size()); ++i) {
    const VkPipelineColorBlendAttachmentState& blend = info.pAttachments[i];
    if (formats[i] != VK_FORMAT_UNDEFINED) state.texel_bytes[i] = fixed_function::format_of(formats[i]).bytes;
    fixed_function::ColorState color = {.attachment = i, .format = formats[i], .write_mask = blend.colorWriteMask};
    if (blend.blendEnable && !info.logicOpEnable) {
      color.color = {blend.srcColorBlendFactor, blend.dstColorBlendFactor, blend.colorBlendOp};
      color.alpha = {blend.srcAlphaBlendFactor, blend.dstAlphaBlendFactor, blend.alphaBlendOp};
      color.advanced = read_advanced_blend(info);
    }
    fragment.colors.push_back(color);
  }
}

fixed_function::FragmentState read_fragment_state(const GraphicsInfo& info, GraphicsPipelineState& state) {
  fixed_function::FragmentState fragment = {.smooth_lines = state.fixed.line_mode == engine::LineMode::smooth};
  if (info.pMultisampleState) read_multisample(*info.pMultisampleState, state.fixed, fragment);

  const AttachmentFormats& formats = info.formats;
  state.has_depth = formats[RenderTarget::depth] != VK_FORMAT_UNDEFINED;
  state.has_stencil = formats[RenderTarget::stencil] != VK_FORMAT_UNDEFINED;
  if ((state.has_depth || state.has_stencil) && info.pDepthStencilState) {
    read_depth_stencil(*info.pDepthStencilState, state.fixed);
  }
  const auto colors = std::span(formats).first(fixed_function::max_color_attachments);
  if (std::ranges::any_of(colors, [](VkFormat format) { return format != VK_FORMAT_UNDEFINED; })) {
    read_blending(required(info.pColorBlendState, "pColorBlendState"), colors, info.dynamic, state.fixed, fragment);
  }
  return fragment;
}

}  // namespace

GraphicsDescription describe(const GraphicsInfo& info, const EnabledExtensions& extensions) {
  const auto state = std::make_shared<GraphicsPipelineState>();
  GraphicsDescription description = {.state = state};
  DrawState& fixed = state->fixed;

  const DynamicStates& dynamic = info.dynamic;
  for (const VkDynamicState each : dynamic.all()) {
    if (each == VK_DYNAMIC_STATE_VERTEX_INPUT_BINDING_STRIDE) {
      state->has_dynamic_strides = true;
    } else {
      state->dynamic.push_back(find_dynamic_state(each));
    }
  }

  if (dynamic.has(VK_DYNAMIC_STATE_VERTEX_INPUT_EXT)) {
    description.compiled.vertex.is_dynamic = 1;
    state->has_dynamic_strides = true;
  } else {
    description.compiled.vertex =
        read_vertex_input(required(info.pVertexInputState, "pVertexInputState"), state->strides);
    description.compiled.vertex.is_robust = extensions.contains(VK_EXT_ROBUSTNESS_2_EXTENSION_NAME) ||
                                            extensions.contains(VK_EXT_PIPELINE_ROBUSTNESS_EXTENSION_NAME);
  }
  read_rasterization(required(info.pRasterizationState, "pRasterizationState"), fixed);
  read_assembly(required(info.pInputAssemblyState, "pInputAssemblyState"), *info.pRasterizationState, fixed);
  if (info.pTessellationState) read_tessellation(*info.pTessellationState, dynamic, fixed);
  // A dynamic topology stays in the class of the static one.
  description.compiled.draws_points =
      fixed.topology == VK_PRIMITIVE_TOPOLOGY_POINT_LIST || fixed.polygon_mode == VK_POLYGON_MODE_POINT;
  if (info.rasterizes()) {
    fixed.has_any_depth_range = extensions.contains(VK_EXT_DEPTH_RANGE_UNRESTRICTED_EXTENSION_NAME);
    read_lines(*info.pRasterizationState, fixed);
    read_viewports(info.pViewportState, dynamic, *state);
    description.compiled.fragment = read_fragment_state(info, *state);
  }
  return description;
}

engine::RasterState GraphicsPipelineState::raster_state(const DrawState& set) const {
  DrawState state = fixed;
  for (const CopyState copy : dynamic) copy(state, set);

  const engine::RasterState off;
  if (!state.stipples_lines) state.stipple = off.stipple;
  if (!state.biases_depth) state.depth_bias = off.depth_bias;
  if (!has_depth || !state.tests_depth) {
    state.depth_compare = off.depth_compare;
    state.writes_depth = false;
  }
  if (!has_depth || !state.tests_depth_bounds) {
    state.tests_depth_bounds = false;
    state.min_depth_bound = off.min_depth_bound;
    state.max_depth_bound = off.max_depth_bound;
  }
  if (!has_stencil || !state.tests_stencil) {
    state.tests_stencil = false;
    state.front_stencil = state.back_stencil = off.front_stencil;
  }
  return state;
}

}  // namespace scoria::icd
