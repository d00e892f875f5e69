#include "icd/pipelines/pipeline.h"

#include <algorithm>

namespace scoria::icd {
namespace {

std::vector<Pipeline::Stage> load(const codegen::Backend& backend, const pipeline::Code& code) {
  std::vector<Pipeline::Stage> stages;
  for (const auto& [stage, binary] : code.stages) stages.push_back({stage, backend.load(binary)});
  return stages;
}

}  // namespace

Pipeline::Pipeline(const codegen::Backend& backend, const pipeline::Code& code, uint32_t subgroup_size,
                   std::shared_ptr<const GraphicsPipelineState> graphics_state, std::optional<Capture> capture)
    : stages_(load(backend, code)),
      kernel_(executable_of(VK_SHADER_STAGE_COMPUTE_BIT)),
      graphics_code_{.vertex = executable_of(VK_SHADER_STAGE_VERTEX_BIT).get(),
                     .fragment = executable_of(VK_SHADER_STAGE_FRAGMENT_BIT).get(),
                     .interface = code.interface},
      graphics_state_(std::move(graphics_state)),
      subgroup_size_(subgroup_size),
      capture_(std::move(capture)) {}

std::shared_ptr<const codegen::Executable> Pipeline::executable_of(VkShaderStageFlagBits stage) const {
  const auto found = std::ranges::find(stages_, stage, &Stage::stage);
  return found == stages_.end() ? nullptr : found->executable;
}

void api::destroy_pipeline(Device&, Pipeline* pipeline, const VkAllocationCallbacks* callbacks) {
  destroy(pipeline, callbacks);
}

}  // namespace scoria::icd
