#include "icd/pipelines/pipeline.h"

#include <algorithm>

#include "engine/emulation/stages.h"
#include "icd/device/device.h"

namespace scoria::icd {
namespace {

std::unique_ptr<codegen::Executable> load_stage(Device& device, const pipeline::GraphicsState& state,
                                                const fixed_function::StageInterface& interface,
                                                const pipeline::StageCode& code) {
  const codegen::EmulatedTarget* emulation = device.backend().emulation();
  if (!emulation) return device.backend().load(code.binary);
  std::unique_ptr shader = emulation->load_on(device.engine().emulation_host(), code.binary);
  engine::Routines& routines = device.engine().routines();
  switch (code.stage) {
    case VK_SHADER_STAGE_VERTEX_BIT:
      return engine::make_vertex_function(std::move(shader), state.vertex, interface, routines);
    case VK_SHADER_STAGE_FRAGMENT_BIT:
      return engine::make_fragment_function(std::move(shader), state.fragment, interface, routines);
    default: return shader;
  }
}

std::vector<Pipeline::Stage> load(Device& device, const pipeline::GraphicsState& state, const pipeline::Code& code) {
  std::vector<Pipeline::Stage> stages;
  stages.reserve(code.stages.size());
  for (const pipeline::StageCode& each : code.stages) {
    stages.push_back({each.stage, load_stage(device, state, code.interface, each)});
  }
  return stages;
}

uint32_t workgroup_invocations(const pipeline::Code& code) {
  if (!code.is_compute()) return 0;
  const auto& [x, y, z] = code.stages[0].binary.workgroup_size;
  return x * y * z;
}

}  // namespace

Pipeline::Pipeline(Device& device, const pipeline::Key& key, const pipeline::Code& code,
                   std::shared_ptr<const GraphicsPipelineState> graphics_state, std::optional<Capture> capture)
    : stages_(load(device, key.graphics, code)),
      kernel_(executable_of(VK_SHADER_STAGE_COMPUTE_BIT), workgroup_invocations(code)),
      graphics_code_{.vertex = executable_of(VK_SHADER_STAGE_VERTEX_BIT).get(),
                     .control = executable_of(VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT).get(),
                     .evaluation = executable_of(VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT).get(),
                     .geometry = executable_of(VK_SHADER_STAGE_GEOMETRY_BIT).get(),
                     .fragment = executable_of(VK_SHADER_STAGE_FRAGMENT_BIT).get(),
                     .interface = code.interface},
      graphics_state_(std::move(graphics_state)),
      subgroup_size_(key.subgroup_size),
      capture_(std::move(capture)) {}

std::shared_ptr<const codegen::Executable> Pipeline::executable_of(VkShaderStageFlagBits stage) const {
  const auto found = std::ranges::find(stages_, stage, &Stage::stage);
  return found == stages_.end() ? nullptr : found->executable;
}

void api::destroy_pipeline(Device&, Pipeline* pipeline, const VkAllocationCallbacks* callbacks) {
  destroy(pipeline, callbacks);
}

}  // namespace scoria::icd
