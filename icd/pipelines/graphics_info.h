// A graphics pipeline's create info, joined with those of the libraries that it links.
//
// Vulkan lets a pointer in a create info be anything at all where its state is dynamic, has no effect, or belongs to
// another part of the pipeline. Here each such pointer is null, though those inside the structures are as they came.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <vector>

#include "icd/descriptors/pipeline_layout.h"
#include "icd/pipelines/shader_stage.h"
#include "icd/rendering/rendering.h"

namespace scoria::icd {

using AttachmentFormats = std::array<VkFormat, attachment_slots>;

class DynamicStates {
 public:
  void add(VkDynamicState state) {
    if (!has(state)) states_.push_back(state);
  }

  std::span<const VkDynamicState> all() const { return states_; }
  bool has(VkDynamicState state) const { return std::ranges::find(states_, state) != states_.end(); }

 private:
  std::vector<VkDynamicState> states_;
};

// It points into the create info and the libraries.
struct GraphicsInfo {
  explicit GraphicsInfo(const VkGraphicsPipelineCreateInfo& info);

  // False if primitives are known to be always discarded. The fragment parts are then ignored.
  bool rasterizes() const;

  VkGraphicsPipelineLibraryFlagsEXT parts = 0;
  VkPipelineCreateFlags flags = 0;  // With the libraries' capture flags.
  std::vector<ShaderStage> stages;  // In the order in which they run.
  std::optional<SetLayouts> layout;
  DynamicStates dynamic;
  AttachmentFormats formats = {};

  const VkPipelineVertexInputStateCreateInfo* pVertexInputState = nullptr;
  const VkPipelineInputAssemblyStateCreateInfo* pInputAssemblyState = nullptr;
  const VkPipelineTessellationStateCreateInfo* pTessellationState = nullptr;
  const VkPipelineViewportStateCreateInfo* pViewportState = nullptr;
  const VkPipelineRasterizationStateCreateInfo* pRasterizationState = nullptr;
  const VkPipelineMultisampleStateCreateInfo* pMultisampleState = nullptr;
  const VkPipelineDepthStencilStateCreateInfo* pDepthStencilState = nullptr;
  const VkPipelineColorBlendStateCreateInfo* pColorBlendState = nullptr;
};

}  // namespace scoria::icd
