// A graphics pipeline with its layouts, and the attachments that it renders to.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "client/image.h"
#include "client/pipeline.h"

namespace scoria::client {

struct Attachment {
  const Image* image = nullptr;       // Null for an unused one.
  std::optional<VkClearValue> clear;  // Without it, the contents are loaded.
  VkAttachmentStoreOp store = VK_ATTACHMENT_STORE_OP_STORE;
  const Image* resolve = nullptr;     // For colour only, by averaging.
  VkImageView view = VK_NULL_HANDLE;  // In place of the image's own.
};

// Serves dynamic rendering and render passes alike.
struct Rendering {
  std::vector<Attachment> colors;
  Attachment depth_stencil;
  VkRect2D area = {};
  uint32_t layers = 1;
  uint32_t view_mask = 0;
};

// A render pass of one subpass, with its framebuffer. Images are in the general layout before and after it.
class RenderPass {
 public:
  RenderPass(const Device& device, const Rendering& rendering);
  VkRenderPass handle() const { return pass_; }
  VkRenderPassBeginInfo begin_info() const;

 private:
  VkRect2D area_;
  std::vector<VkClearValue> clear_values_;
  Owned<VkRenderPass> pass_;
  Owned<VkFramebuffer> framebuffer_;
};

using Blend = VkPipelineColorBlendAttachmentState;
inline constexpr VkColorComponentFlags all_components = 0xf;
inline constexpr Blend no_blend = {.colorWriteMask = all_components};

// The same equation for colour and alpha.
constexpr Blend blend(VkBlendFactor source, VkBlendFactor destination, VkBlendOp op = VK_BLEND_OP_ADD) {
  return {VK_TRUE, source, destination, op, source, destination, op, all_components};
}

struct DepthBias {
  float constant = 0;
  float clamp = 0;
  float slope = 0;
};

// A tessellation or geometry shader.
struct MiddleStage {
  VkShaderStageFlagBits stage;
  std::vector<uint32_t> code;
};

// A test or a feature that is optional here is off unless it is set.
struct GraphicsOptions {
  std::vector<VkDescriptorType> bindings;  // Bindings 0, 1, ... of set 0, for all stages.
  uint32_t push_constant_size = 0;
  std::vector<Specialization> specializations;  // For all stages.
  std::vector<MiddleStage> middle_stages;

  std::vector<VkVertexInputBindingDescription> vertex_bindings;
  std::vector<VkVertexInputAttributeDescription> attributes;
  VkPrimitiveTopology topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
  bool primitive_restart = false;
  uint32_t patch_control_points = 3;
  const void* tessellation_next = nullptr;

  std::optional<VkViewport> viewport;  // Dynamic, if not set.
  std::optional<VkRect2D> scissor;     // Likewise.
  bool depth_clamp = false;
  bool rasterizer_discard = false;
  VkPolygonMode polygon_mode = VK_POLYGON_MODE_FILL;
  VkCullModeFlags cull_mode = VK_CULL_MODE_NONE;
  VkFrontFace front_face = VK_FRONT_FACE_COUNTER_CLOCKWISE;
  std::optional<DepthBias> depth_bias;
  float line_width = 1;

  VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;
  std::optional<float> min_sample_shading;
  VkSampleMask sample_mask = ~0U;
  bool alpha_to_coverage = false;
  bool alpha_to_one = false;

  std::optional<VkCompareOp> depth_test;
  bool depth_write = true;  // If there is a depth test.
  std::optional<std::array<float, 2>> depth_bounds;
  std::optional<VkStencilOpState> stencil;
  std::optional<VkStencilOpState> back_stencil;  // If it differs.

  std::vector<Blend> blends;  // Colour attachments past its end have no_blend.
  std::array<float, 4> blend_constants = {};
  std::optional<VkLogicOp> logic_op;

  std::vector<VkDynamicState> dynamic;

  std::vector<VkFormat> color_formats;  // With a render pass, only their number matters.
  VkFormat depth_stencil_format = VK_FORMAT_UNDEFINED;
  uint32_t view_mask = 0;
  VkRenderPass render_pass = VK_NULL_HANDLE;  // If null, the pipeline is for dynamic rendering.
  uint32_t subpass = 0;

  const char* vertex_entry_point = "main";
  const char* fragment_entry_point = "main";
  VkPipelineCache cache = VK_NULL_HANDLE;
  VkPipelineCreateFlags flags = 0;
  const void* next = nullptr;  // Extends VkGraphicsPipelineCreateInfo.
  const void* vertex_input_next = nullptr;
  const void* rasterization_next = nullptr;
  const void* blend_next = nullptr;
  VkPipelineColorBlendStateCreateFlags blend_flags = 0;
  const VkPipelineViewportStateCreateInfo* viewport_info = nullptr;  // In place of `viewport` and `scissor`.

  // Takes the formats, the sample count and the view mask from it.
  void render_to(const Rendering& rendering);
};

// `fragment` may be empty.
class GraphicsPipeline : public Pipeline {
 public:
  GraphicsPipeline(const Device& device, std::span<const uint32_t> vertex, std::span<const uint32_t> fragment,
                   const GraphicsOptions& options);
};

// The pipeline alone, for a layout of the caller's: `options.bindings` and `options.push_constant_size` are unused.
Owned<VkPipeline> create_graphics_pipeline(const Device& device, std::span<const uint32_t> vertex,
                                           std::span<const uint32_t> fragment, VkPipelineLayout layout,
                                           const GraphicsOptions& options);

// Fills the rectangle, with depths from 0 to 1.
VkViewport viewport_of(VkRect2D area);

}  // namespace scoria::client
