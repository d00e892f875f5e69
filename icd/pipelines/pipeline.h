// VkPipeline. Its shaders are compiled and loaded when it is made, and never later.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "codegen/backend.h"
#include "engine/dispatch.h"
#include "engine/raster/draw.h"
#include "icd/api/object.h"
#include "pipeline/code.h"
#include "pipeline/key.h"

namespace scoria::icd {

inline constexpr VkPipelineCreateFlags capture_flags =
    VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR | VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR;

// What a pipeline keeps if the application says that it will ask for statistics or internal representations.
struct Capture {
  pipeline::Key key;
  std::vector<std::vector<uint32_t>> modules;
  pipeline::Code code;
};

// The state of a graphics pipeline that is not in its code.
struct GraphicsPipelineState;
class Library;

class Pipeline : public Object {
 public:
  struct Stage {
    VkShaderStageFlagBits stage;
    std::shared_ptr<const codegen::Executable> executable;
  };

  Pipeline(Device& device, const pipeline::Key& key, const pipeline::Code& code,
           std::shared_ptr<const GraphicsPipelineState> graphics_state, std::optional<Capture> capture);
  // A pipeline library, which has no code.
  explicit Pipeline(std::shared_ptr<const Library> library) : kernel_(nullptr), library_(std::move(library)) {}

  // Those that have code.
  const std::vector<Stage>& stages() const { return stages_; }
  engine::Kernel& kernel() { return kernel_; }
  // These two are for a graphics pipeline, and last as long as it does.
  const engine::GraphicsCode& graphics_code() const { return graphics_code_; }
  const GraphicsPipelineState& graphics_state() const { return *graphics_state_; }
  uint32_t subgroup_size() const { return subgroup_size_; }
  const std::optional<Capture>& capture() const { return capture_; }
  // Null unless it is one.
  const Library* library() const { return library_.get(); }
  // The application's name for it, for messages.
  void set_name(const char* name);

 private:
  std::vector<Stage> load(Device& device, const pipeline::Key& key, const pipeline::Code& code) const;
  std::string describe(const std::string& code_name) const;
  std::shared_ptr<const codegen::Executable> executable_of(VkShaderStageFlagBits stage) const;

  mutable std::mutex name_mutex_;
  std::string name_;
  std::vector<Stage> stages_;
  engine::Kernel kernel_;
  engine::GraphicsCode graphics_code_;
  std::shared_ptr<const GraphicsPipelineState> graphics_state_;
  uint32_t subgroup_size_ = 0;
  std::optional<Capture> capture_;
  std::shared_ptr<const Library> library_;
};

}  // namespace scoria::icd
