// Reads the fixed-function state of a graphics pipeline: what is compiled into its code, and what its draws take.
#pragma once

#include <memory>
#include <vector>

#include "icd/api/enabled_extensions.h"
#include "icd/pipelines/graphics_info.h"
#include "icd/pipelines/pipeline.h"
#include "icd/rendering/draw_state.h"

namespace scoria::icd {

struct GraphicsPipelineState {
  DrawState fixed;
  std::unique_ptr<const engine::MoreViewports> more_viewports;  // What that points to.
  std::unique_ptr<const engine::MoreScissors> more_scissors;
  std::vector<CopyState> dynamic;
  bool has_depth = false;  // Whether it renders to such an attachment.
  bool has_stencil = false;
  std::vector<uint32_t> strides;  // By binding, up to the last that an attribute reads.
  bool has_dynamic_strides = false;

  // `set` is what commands have set.
  engine::RasterState raster_state(const DrawState& set) const;
};

struct GraphicsDescription {
  pipeline::GraphicsState compiled;  // It need not be normalised.
  std::shared_ptr<const GraphicsPipelineState> state;
};

// Of a whole pipeline. Throws Error if state is missing or invalid.
GraphicsDescription describe(const GraphicsInfo& info, const EnabledExtensions& extensions);

}  // namespace scoria::icd
