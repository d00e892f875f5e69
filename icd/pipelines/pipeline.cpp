#include "icd/pipelines/pipeline.h"

#include <algorithm>
#include <bit>

#include "engine/emulation/stages.h"
#include "icd/device/device.h"
#include "pipeline/cache/entry.h"
#include "pipeline/stages.h"
#include "support/debug.h"
#include "support/error.h"

namespace scoria::icd {
namespace {

std::unique_ptr<codegen::Executable> load_stage(Device& device, const pipeline::GraphicsState& state,
                                                const fixed_function::StageInterface& interface,
                                                const pipeline::StageCode& code, const codegen::LoadOptions& options) {
  const codegen::EmulatedTarget* emulation = device.backend().emulation();
  if (!emulation) return device.backend().load(code.binary, options);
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

// The id is the start of the one that `scoria cache` shows.
std::string name_of(const pipeline::Key& key, const pipeline::StageCode& code) {
  constexpr size_t digits = 12;
  const std::string& source = code.binary.source_name;
  return fmt::format("{} shader {}{}of pipeline {}", pipeline::kind_of(code.stage).name, source,
                     source.empty() ? "" : " ", to_string(pipeline::cache::key_id(key)).substr(0, digits));
}

uint32_t workgroup_invocations(const pipeline::Code& code) {
  if (!code.is_compute()) return 0;
  const auto& [x, y, z] = code.stages[0].binary.workgroup_size;
  return x * y * z;
}

}  // namespace

Pipeline::Pipeline(Device& device, const pipeline::Key& key, const pipeline::Code& code,
                   std::shared_ptr<const GraphicsPipelineState> graphics_state, std::optional<Capture> capture)
    : stages_(load(device, key, code)),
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

std::vector<Pipeline::Stage> Pipeline::load(Device& device, const pipeline::Key& key,
                                            const pipeline::Code& code) const {
  const std::optional<engine::TimeLimit>& limit = device.engine().time_limit();
  std::vector<Stage> stages;
  stages.reserve(code.stages.size());
  for (const pipeline::StageCode& each : code.stages) {
    const std::string name = limit || debug_enabled(DebugFlag::perf) ? name_of(key, each) : "";
    std::unique_ptr executable = load_stage(device, key.graphics, code.interface, each,
                                            {.name = name, .stop = limit ? &limit->has_expired() : nullptr});
    if (limit) executable = limit->watch(std::move(executable), [this, name] { return describe(name); });
    stages.push_back({each.stage, std::move(executable)});
  }
  return stages;
}

void Pipeline::set_name(const char* name) {
  const std::lock_guard lock(name_mutex_);
  name_ = name ? name : "";
}

std::string Pipeline::describe(const std::string& code_name) const {
  const std::lock_guard lock(name_mutex_);
  return name_.empty() ? "the " + code_name : fmt::format("the {} (\"{}\")", code_name, name_);
}

std::shared_ptr<const codegen::Executable> Pipeline::executable_of(VkShaderStageFlagBits stage) const {
  const auto found = std::ranges::find(stages_, stage, &Stage::stage);
  return found == stages_.end() ? nullptr : found->executable;
}

// No message names an object of another kind.
void api::set_debug_utils_object_name(Device&, const VkDebugUtilsObjectNameInfoEXT& info) {
  if (info.objectType != VK_OBJECT_TYPE_PIPELINE) return;
  if (info.objectHandle == 0) fail(ErrorKind::invalid_input, "the pipeline to be named is null");
  unwrap(std::bit_cast<VkPipeline>(info.objectHandle))->set_name(info.pObjectName);
}

void api::destroy_pipeline(Device&, Pipeline* pipeline, const VkAllocationCallbacks* callbacks) {
  destroy(pipeline, callbacks);
}

}  // namespace scoria::icd
