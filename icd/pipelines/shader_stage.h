// One stage of a pipeline's create info, in a form that outlives the call and the shader module.
#pragma once

#include "icd/pipelines/shader_module.h"
#include "pipeline/key.h"

namespace scoria::icd {

struct ShaderStage {
  explicit ShaderStage(const VkPipelineShaderStageCreateInfo& info);

  pipeline::StageKey key;  // Without its hash.
  SharedWords words;
};

}  // namespace scoria::icd
