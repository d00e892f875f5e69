// VkPipeline. Its shader is compiled and loaded when it is made, and never later.
#pragma once

#include <optional>

#include "codegen/binary.h"
#include "engine/dispatch.h"
#include "engine/raster/draw.h"
#include "icd/api/object.h"
#include "pipeline/key.h"

namespace scoria::icd {

// What a pipeline keeps if the application says that it will ask for statistics or internal representations.
struct Capture {
  pipeline::Key key;
  std::vector<uint32_t> spirv;
  codegen::Binary binary;
};

// The state of a graphics pipeline that is not in its code.
struct GraphicsPipelineState;

class Pipeline : public Object {
 public:
  Pipeline(std::unique_ptr<codegen::Executable> executable, uint32_t subgroup_size, std::optional<Capture> capture)
      : kernel_(std::move(executable)), subgroup_size_(subgroup_size), capture_(std::move(capture)) {}

  engine::Kernel& kernel() { return kernel_; }
  // These two are for a graphics pipeline, and last as long as it does.
  const engine::GraphicsCode& graphics_code() const { return graphics_code_; }
  const GraphicsPipelineState& graphics_state() const { return *graphics_state_; }
  uint32_t subgroup_size() const { return subgroup_size_; }
  const std::optional<Capture>& capture() const { return capture_; }

 private:
  engine::Kernel kernel_;
  engine::GraphicsCode graphics_code_;
  std::shared_ptr<const GraphicsPipelineState> graphics_state_;
  uint32_t subgroup_size_;
  std::optional<Capture> capture_;
};

}  // namespace scoria::icd
