#include "icd/pipelines/graphics_pipeline.h"

#include <algorithm>
#include <array>
#include <memory>

#include "fixed_function/formats/format.h"
#include "icd/api/failure.h"
#include "icd/api/structures.h"

namespace scoria::icd {
namespace {

using engine::RenderTarget;

template <typename T>
const T& required(const T* pointer, const char* name) {
  if (!pointer) fail(ErrorKind::invalid_input, "the pipeline needs {}, which is null", name);
  return *pointer;
}

fixed_function::VertexState read_vertex_input(const VkPipelineVertexInputStateCreateInfo& info,
                                              std::vector<uint32_t>& strides) {
  const std::span bindings(info.pVertexBindingDescriptions, info.vertexBindingDescriptionCount);
  fixed_function::VertexState vertex;
  for (const auto& attribute : std::span(info.pVertexAttributeDescriptions, info.vertexAttributeDescriptionCount)) {
    check_vertex_binding(attribute.binding);
    const auto binding = std::ranges::find(bindings, attribute.binding, &VkVertexInputBindingDescription::binding);
    if (binding == bindings.end()) {
      fail(ErrorKind::invalid_input, "the attribute at location {} reads binding {}, which is not described",
           attribute.location, attribute.binding);
    }
    vertex.attributes.push_back({.location = attribute.location,
                                 .binding = attribute.binding,
                                 .format = attribute.format,
                                 .offset = attribute.offset,
                                 .per_instance = binding->inputRate == VK_VERTEX_INPUT_RATE_INSTANCE});
    if (strides.size() <= attribute.binding) strides.resize(attribute.binding + 1);
    strides[attribute.binding] = binding->stride;
  }
  return vertex;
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
    state.rasterized_stream = std::min(stream->rasterizationStream, ir::max_streams);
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
  state.clamps_depth = info.depthClampEnable;
  state.discards_primitives = info.rasterizerDiscardEnable;
  state.polygon_mode = info.polygonMode;
  state.cull_mode = info.cullMode;
  state.front_face = info.frontFace;
  state.biases_depth = info.depthBiasEnable;
  state.depth_bias = {info.depthBiasConstantFactor, info.depthBiasClamp, info.depthBiasSlopeFactor};
  state.line_width = info.lineWidth;
}

void read_viewport(const VkPipelineViewportStateCreateInfo* info, const DynamicStates& dynamic, DrawState& state) {
  if (!dynamic.has(VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT)) {
    if (required(info, "pViewportState").viewportCount > 1) fail_missing("multiple viewports");
    if (!dynamic.has(VK_DYNAMIC_STATE_VIEWPORT)) state.viewport = required(info->pViewports, "pViewports");
  }
  if (!dynamic.has(VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT) && !dynamic.has(VK_DYNAMIC_STATE_SCISSOR)) {
    state.scissor = required(required(info, "pViewportState").pScissors, "pScissors");
  }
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
}

// A logic operation turns blending off, even for the formats that it does not apply to.
void read_blending(const VkPipelineColorBlendStateCreateInfo& info, std::span<const VkFormat> formats, DrawState& state,
                   fixed_function::FragmentState& fragment) {
  std::ranges::copy(info.blendConstants, state.blend_constants.begin());
  if (info.logicOpEnable) fragment.logic_op = info.logicOp;
  for (uint32_t i = 0; i < std::min<size_t>(info.attachmentCount, formats.size()); ++i) {
    const VkPipelineColorBlendAttachmentState& blend = info.pAttachments[i];
    if (formats[i] != VK_FORMAT_UNDEFINED) state.texel_bytes[i] = fixed_function::format_of(formats[i]).bytes;
    fixed_function::ColorState color = {.attachment = i, .format = formats[i], .write_mask = blend.colorWriteMask};
    if (blend.blendEnable && !info.logicOpEnable) {
      color.color = {blend.srcColorBlendFactor, blend.dstColorBlendFactor, blend.colorBlendOp};
      color.alpha = {blend.srcAlphaBlendFactor, blend.dstAlphaBlendFactor, blend.alphaBlendOp};
    }
    fragment.colors.push_back(color);
  }
}

fixed_function::FragmentState read_fragment_state(const GraphicsInfo& info, GraphicsPipelineState& state) {
  fixed_function::FragmentState fragment;
  if (info.pMultisampleState) read_multisample(*info.pMultisampleState, state.fixed, fragment);

  const AttachmentFormats& formats = info.formats;
  state.has_depth = formats[RenderTarget::depth] != VK_FORMAT_UNDEFINED;
  state.has_stencil = formats[RenderTarget::stencil] != VK_FORMAT_UNDEFINED;
  if ((state.has_depth || state.has_stencil) && info.pDepthStencilState) {
    read_depth_stencil(*info.pDepthStencilState, state.fixed);
  }
  const auto colors = std::span(formats).first(fixed_function::max_color_attachments);
  if (std::ranges::any_of(colors, [](VkFormat format) { return format != VK_FORMAT_UNDEFINED; })) {
    read_blending(required(info.pColorBlendState, "pColorBlendState"), colors, state.fixed, fragment);
  }
  return fragment;
}

}  // namespace

GraphicsDescription describe(const GraphicsInfo& info) {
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

  description.compiled.vertex =
      read_vertex_input(required(info.pVertexInputState, "pVertexInputState"), state->strides);
  read_rasterization(required(info.pRasterizationState, "pRasterizationState"), fixed);
  read_assembly(required(info.pInputAssemblyState, "pInputAssemblyState"), *info.pRasterizationState, fixed);
  if (info.pTessellationState) read_tessellation(*info.pTessellationState, dynamic, fixed);
  // A dynamic topology stays in the class of the static one.
  description.compiled.draws_points =
      fixed.topology == VK_PRIMITIVE_TOPOLOGY_POINT_LIST || fixed.polygon_mode == VK_POLYGON_MODE_POINT;
  if (info.rasterizes()) {
    read_viewport(info.pViewportState, dynamic, fixed);
    description.compiled.fragment = read_fragment_state(info, *state);
  }
  return description;
}

engine::RasterState GraphicsPipelineState::raster_state(const DrawState& set) const {
  DrawState state = fixed;
  for (const CopyState copy : dynamic) copy(state, set);

  const engine::RasterState off;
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

void check_vertex_binding(uint32_t binding) {
  if (binding >= fixed_function::max_vertex_bindings) {
    fail(ErrorKind::over_limit, "vertex binding {} is past maxVertexInputBindings, {}", binding,
         fixed_function::max_vertex_bindings);
  }
}

}  // namespace scoria::icd
