#include "pipeline/key.h"

#include <algorithm>
#include <bit>

#include "codegen/backend.h"
#include "pipeline/build_id.h"
#include "pipeline/options.h"
#include "pipeline/stages.h"
#include "support/error.h"

namespace scoria::pipeline {
namespace {

void complete(StageKey& stage, Words spirv) {
  std::ranges::sort(stage.specialization);
  if (const auto twice = std::ranges::adjacent_find(stage.specialization, {}, &SpecializationValue::id);
      twice != stage.specialization.end()) {
    fail(ErrorKind::invalid_input, "specialization constant {} is given twice", twice->id);
  }
  stage.spirv = hash_bytes(std::as_bytes(spirv));
}

// Vulkan's bits are in the order in which the stages run.
VkShaderStageFlags check_stages(std::span<const StageKey> stages) {
  VkShaderStageFlags seen = 0;
  for (const StageKey& stage : stages) {
    const StageKind kind = kind_of(stage.stage);
    if (kind.bit == 0) fail(ErrorKind::unsupported, "task, mesh and ray tracing shaders are not supported");
    if (seen >= VkShaderStageFlags{kind.bit} || (seen != 0 && kind.stage == ir::Stage::compute)) {
      fail(ErrorKind::invalid_input, "the {} stage cannot follow the stages before it", kind.name);
    }
    seen |= kind.bit;
  }
  if (seen == 0) fail(ErrorKind::invalid_input, "the pipeline has no stage");
  const bool has_control = seen & VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT;
  const bool has_evaluation = seen & VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT;
  if (stages.size() > 1 && has_control != has_evaluation) {
    fail(ErrorKind::invalid_input, "tessellation needs both a control shader and an evaluation shader");
  }
  return seen;
}

}  // namespace

Key make_key(Key state, const Modules& modules, const codegen::TargetInfo& target) {
  normalize(state.graphics, check_stages(state.stages));
  for (size_t i = 0; i < state.stages.size(); ++i) complete(state.stages[i], modules.at(i));
  std::ranges::sort(state.bindings);

  if (state.subgroup_size == 0) state.subgroup_size = target.default_subgroup_size;
  if (!std::has_single_bit(state.subgroup_size) || state.subgroup_size < target.min_subgroup_size ||
      state.subgroup_size > target.max_subgroup_size) {
    fail(ErrorKind::invalid_input, "subgroup size {} is not a power of two from {} to {}", state.subgroup_size,
         target.min_subgroup_size, target.max_subgroup_size);
  }

  state.target = target.name;
  state.options = to_string(parse_options(state.options));
  state.build = build_id();
  return state;
}

}  // namespace scoria::pipeline
