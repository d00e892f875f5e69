#include "icd/pipelines/graphics_info.h"

#include <utility>

#include "icd/api/structures.h"
#include "icd/pipelines/library.h"
#include "icd/pipelines/pipeline.h"
#include "icd/rendering/render_pass.h"
#include "support/error.h"

namespace scoria::icd {
namespace {

using engine::RenderTarget;
using Parts = VkGraphicsPipelineLibraryFlagsEXT;

constexpr Parts vertex_input = VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT;
constexpr Parts before_rasterizer = VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT;
constexpr Parts fragment_shader = VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT;
constexpr Parts fragment_output = VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT;

Parts part_of(VkDynamicState state) {
  switch (state) {
    case VK_DYNAMIC_STATE_PRIMITIVE_TOPOLOGY:
    case VK_DYNAMIC_STATE_PRIMITIVE_RESTART_ENABLE:
    case VK_DYNAMIC_STATE_VERTEX_INPUT_BINDING_STRIDE:
    case VK_DYNAMIC_STATE_VERTEX_INPUT_EXT: return vertex_input;
    case VK_DYNAMIC_STATE_DEPTH_TEST_ENABLE:
    case VK_DYNAMIC_STATE_DEPTH_WRITE_ENABLE:
    case VK_DYNAMIC_STATE_DEPTH_COMPARE_OP:
    case VK_DYNAMIC_STATE_DEPTH_BOUNDS_TEST_ENABLE:
    case VK_DYNAMIC_STATE_DEPTH_BOUNDS:
    case VK_DYNAMIC_STATE_STENCIL_TEST_ENABLE:
    case VK_DYNAMIC_STATE_STENCIL_OP:
    case VK_DYNAMIC_STATE_STENCIL_COMPARE_MASK:
    case VK_DYNAMIC_STATE_STENCIL_WRITE_MASK:
    case VK_DYNAMIC_STATE_STENCIL_REFERENCE: return fragment_shader;
    case VK_DYNAMIC_STATE_BLEND_CONSTANTS:
    case VK_DYNAMIC_STATE_LOGIC_OP_EXT:
    case VK_DYNAMIC_STATE_COLOR_WRITE_ENABLE_EXT: return fragment_output;
    default: return before_rasterizer;
  }
}

Parts part_of(VkShaderStageFlagBits stage) {
  return stage == VK_SHADER_STAGE_FRAGMENT_BIT ? fragment_shader : before_rasterizer;
}

std::span<const VkPipeline> libraries_of(const VkGraphicsPipelineCreateInfo& info) {
  const auto* linked =
      find_extension<const VkPipelineLibraryCreateInfoKHR>(info, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
  return linked ? std::span(linked->pLibraries, linked->libraryCount) : std::span<const VkPipeline>();
}

Parts own_parts(const VkGraphicsPipelineCreateInfo& info) {
  if (const auto* given = find_extension<const VkGraphicsPipelineLibraryCreateInfoEXT>(
          info, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT)) {
    return given->flags;
  }
  const bool is_whole = !(info.flags & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR) && libraries_of(info).empty();
  return is_whole ? vertex_input | before_rasterizer | fragment_shader | fragment_output : 0;
}

AttachmentFormats read_formats(const VkGraphicsPipelineCreateInfo& info) {
  AttachmentFormats formats = {};
  if (info.renderPass) {
    std::ranges::transform(unwrap(info.renderPass)->subpass(info.subpass).slots, formats.begin(),
                           &Subpass::Slot::format);
  } else if (const auto* rendering = find_extension<const VkPipelineRenderingCreateInfo>(
                 info, VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO)) {
    check_color_attachment_count(rendering->colorAttachmentCount);
    std::copy_n(rendering->pColorAttachmentFormats, rendering->colorAttachmentCount, formats.begin());
    formats[RenderTarget::depth] = rendering->depthAttachmentFormat;
    formats[RenderTarget::stencil] = rendering->stencilAttachmentFormat;
  }
  return formats;
}

bool has_any(const AttachmentFormats& formats, size_t first, size_t count) {
  return std::ranges::any_of(std::span(formats).subspan(first, count),
                             [](VkFormat format) { return format != VK_FORMAT_UNDEFINED; });
}

void add_layout(GraphicsInfo& to, const std::optional<SetLayouts>& layout) {
  if (!to.layout) {
    to.layout = layout;
  } else if (layout) {
    to.layout->unite(*layout);
  }
}

void link(GraphicsInfo& to, const GraphicsInfo& library) {
  if (to.parts & library.parts) fail(ErrorKind::invalid_input, "a part of the pipeline is given twice");
  to.parts |= library.parts;
  to.flags |= library.flags & capture_flags;
  to.stages.insert(to.stages.end(), library.stages.begin(), library.stages.end());
  add_layout(to, library.layout);
  for (const VkDynamicState state : library.dynamic.all()) to.dynamic.add(state);
  if (library.parts & fragment_output) to.formats = library.formats;

  const auto take = [&](auto... states) { ((to.*states = to.*states ? to.*states : library.*states), ...); };
  take(&GraphicsInfo::pVertexInputState, &GraphicsInfo::pInputAssemblyState, &GraphicsInfo::pTessellationState,
       &GraphicsInfo::pViewportState, &GraphicsInfo::pRasterizationState, &GraphicsInfo::pMultisampleState,
       &GraphicsInfo::pDepthStencilState, &GraphicsInfo::pColorBlendState);
}

void add_stages(GraphicsInfo& to, const VkGraphicsPipelineCreateInfo& info, Parts part) {
  for (const VkPipelineShaderStageCreateInfo& stage : std::span(info.pStages, info.stageCount)) {
    if (part_of(stage.stage) == part) to.stages.emplace_back(stage);
  }
}

void add_vertex_input(GraphicsInfo& to, const VkGraphicsPipelineCreateInfo& info) {
  if (!to.dynamic.has(VK_DYNAMIC_STATE_VERTEX_INPUT_EXT)) to.pVertexInputState = info.pVertexInputState;
  to.pInputAssemblyState = info.pInputAssemblyState;
}

void add_before_rasterizer(GraphicsInfo& to, const VkGraphicsPipelineCreateInfo& info) {
  add_stages(to, info, before_rasterizer);
  const auto tessellates = [](const ShaderStage& stage) {
    return stage.key.stage == VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT;
  };
  if (std::ranges::any_of(to.stages, tessellates)) to.pTessellationState = info.pTessellationState;
  to.pRasterizationState = info.pRasterizationState;
  if (to.rasterizes()) to.pViewportState = info.pViewportState;
}

void add_fragment_output(GraphicsInfo& to, const VkGraphicsPipelineCreateInfo& info) {
  to.formats = read_formats(info);
  if (info.pMultisampleState) to.pMultisampleState = info.pMultisampleState;
  if (has_any(to.formats, 0, RenderTarget::depth)) to.pColorBlendState = info.pColorBlendState;
}

// With dynamic rendering, only the output part says whether there is depth or stencil.
void add_fragment_shader(GraphicsInfo& to, const VkGraphicsPipelineCreateInfo& info) {
  add_stages(to, info, fragment_shader);
  if (!to.pMultisampleState) to.pMultisampleState = info.pMultisampleState;
  const bool knows_formats = info.renderPass || (to.parts & fragment_output);
  if (!knows_formats || has_any(info.renderPass ? read_formats(info) : to.formats, RenderTarget::depth, 2)) {
    to.pDepthStencilState = info.pDepthStencilState;
  }
}

}  // namespace

GraphicsInfo::GraphicsInfo(const VkGraphicsPipelineCreateInfo& info) : parts(own_parts(info)), flags(info.flags) {
  const Parts own = parts;
  for (VkPipeline handle : libraries_of(info)) {
    const Library* library = handle ? unwrap(handle)->library() : nullptr;
    if (!library) fail(ErrorKind::invalid_input, "a pipeline to be linked is not a library");
    link(*this, library->info());
  }
  if (parts & (before_rasterizer | fragment_shader)) add_layout(*this, std::exchange(layout, copy_of(info.layout)));

  if (own != 0 && info.pDynamicState) {
    for (const VkDynamicState state :
         std::span(info.pDynamicState->pDynamicStates, info.pDynamicState->dynamicStateCount)) {
      if (own & part_of(state)) dynamic.add(state);
    }
  }
  if (own & vertex_input) add_vertex_input(*this, info);
  if (own & before_rasterizer) add_before_rasterizer(*this, info);
  if ((own & fragment_output) && rasterizes()) add_fragment_output(*this, info);
  if ((own & fragment_shader) && rasterizes()) add_fragment_shader(*this, info);
  std::ranges::sort(stages, {}, [](const ShaderStage& stage) { return stage.key.stage; });
}

bool GraphicsInfo::rasterizes() const {
  return !pRasterizationState || !pRasterizationState->rasterizerDiscardEnable ||
         dynamic.has(VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE);
}

}  // namespace scoria::icd
