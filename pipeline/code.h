// A compiled pipeline: a binary for each stage that has work to do.
#pragma once

#include <vulkan/vulkan_core.h>

#include <string>
#include <string_view>
#include <vector>

#include "codegen/binary.h"
#include "fixed_function/stages/abi.h"

namespace scoria::pipeline {

// Stands between the stages' names in a pipeline's.
inline constexpr std::string_view name_separator = " + ";

struct StageCode {
  VkShaderStageFlagBits stage = VK_SHADER_STAGE_COMPUTE_BIT;
  codegen::Binary binary;

  bool operator==(const StageCode&) const = default;
};

struct Code {
  std::string source_name;  // Of those of its shaders that have one.
  std::vector<StageCode> stages;
  fixed_function::StageInterface interface;  // For a graphics pipeline.

  bool is_compute() const { return stages.size() == 1 && stages[0].stage == VK_SHADER_STAGE_COMPUTE_BIT; }
  size_t bytes() const {
    size_t total = 0;
    for (const StageCode& stage : stages) total += stage.binary.code.size();
    return total;
  }
  bool operator==(const Code&) const = default;
};

}  // namespace scoria::pipeline
