// What making a pipeline of any kind takes: its stages, layout, flags and feedback, the caches, and the compiler.
#pragma once

#include <memory>
#include <span>

#include "icd/pipelines/pipeline.h"
#include "pipeline/graphics_state.h"

namespace scoria::icd {

// What only a graphics pipeline's create info says.
struct GraphicsDescription {
  pipeline::GraphicsState compiled;  // It need not be normalised.
  bool rasterizes = true;            // False if primitives are always discarded. A fragment shader is then ignored.
  std::shared_ptr<const GraphicsPipelineState> state;
};

// It may throw, which fails that one pipeline.
using DescribeGraphics = GraphicsDescription (*)(const VkGraphicsPipelineCreateInfo&);

// All of vkCreateGraphicsPipelines but for `describe`.
VkResult create_pipelines(Device& device, PipelineCache* cache, std::span<const VkGraphicsPipelineCreateInfo> infos,
                          const VkAllocationCallbacks* callbacks, std::span<VkPipeline> pipelines,
                          DescribeGraphics describe);

}  // namespace scoria::icd
