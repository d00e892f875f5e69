// The stages of a pipeline, in the order in which they run, under Vulkan's names and the IR's.
#pragma once

#include <vulkan/vulkan_core.h>

#include <algorithm>
#include <string_view>

#include "ir/ir.h"

namespace scoria::pipeline {

struct StageKind {
  VkShaderStageFlagBits bit = {};
  ir::Stage stage = ir::Stage::routine;
  std::string_view name = "unknown";
};

inline constexpr StageKind stage_kinds[] = {
    {VK_SHADER_STAGE_VERTEX_BIT, ir::Stage::vertex, "vertex"},
    {VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT, ir::Stage::tessellation_control, "tessellation_control"},
    {VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT, ir::Stage::tessellation_evaluation, "tessellation_evaluation"},
    {VK_SHADER_STAGE_GEOMETRY_BIT, ir::Stage::geometry, "geometry"},
    {VK_SHADER_STAGE_FRAGMENT_BIT, ir::Stage::fragment, "fragment"},
    {VK_SHADER_STAGE_COMPUTE_BIT, ir::Stage::compute, "compute"},
};

inline StageKind kind_of(VkShaderStageFlagBits bit) {
  const StageKind* kind = std::ranges::find(stage_kinds, bit, &StageKind::bit);
  return kind == std::end(stage_kinds) ? StageKind() : *kind;
}

inline StageKind kind_of(ir::Stage stage) {
  const StageKind* kind = std::ranges::find(stage_kinds, stage, &StageKind::stage);
  return kind == std::end(stage_kinds) ? StageKind() : *kind;
}

}  // namespace scoria::pipeline
