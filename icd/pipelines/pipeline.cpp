#include "icd/pipelines/pipeline.h"

#include <algorithm>

#include "icd/api/failure.h"
#include "icd/api/structures.h"
#include "icd/descriptors/pipeline_layout.h"
#include "icd/device/device.h"
#include "icd/pipelines/creation.h"
#include "icd/pipelines/pipeline_cache.h"
#include "icd/pipelines/shader_module.h"
#include "support/float_state.h"

namespace scoria::icd {
namespace {

using pipeline::cache::Origin;

constexpr VkPipelineCreateFlags capture_flags =
    VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR | VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR;

std::vector<pipeline::SpecializationValue> read_specialization(const VkSpecializationInfo* info) {
  std::vector<pipeline::SpecializationValue> values;
  if (!info) return values;
  for (const VkSpecializationMapEntry& entry : std::span(info->pMapEntries, info->mapEntryCount)) {
    if (entry.offset > info->dataSize || entry.size > info->dataSize - entry.offset) {
      fail(ErrorKind::invalid_input, "specialization constant {} lies outside the data", entry.constantID);
    }
    // An entry that the shader does not use may have any size.
    uint64_t bits = 0;
    std::copy_n(static_cast<const std::byte*>(info->pData) + entry.offset, std::min(entry.size, sizeof(bits)),
                reinterpret_cast<std::byte*>(&bits));
    values.push_back({.id = entry.constantID, .bits = bits});
  }
  return values;
}

// Subgroups are always filled in order, so a request for full ones changes nothing.
pipeline::Key read_state(const Device& device, const VkComputePipelineCreateInfo& info) {
  const auto* required = find_extension<const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo>(
      info.stage, VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO);
  return {.entry_point = info.stage.pName,
          .specialization = read_specialization(info.stage.pSpecializationInfo),
          .bindings = unwrap(info.layout)->shader_bindings(),
          .subgroup_size = required ? required->requiredSubgroupSize : 0,
          .options = device.compile_options()};
}

void write_feedback(const VkComputePipelineCreateInfo& info, Origin origin, std::chrono::nanoseconds duration) {
  const auto* request = find_extension<const VkPipelineCreationFeedbackCreateInfo>(
      info, VK_STRUCTURE_TYPE_PIPELINE_CREATION_FEEDBACK_CREATE_INFO);
  if (!request) return;
  VkPipelineCreationFeedback feedback = {.flags = VK_PIPELINE_CREATION_FEEDBACK_VALID_BIT,
                                         .duration = static_cast<uint64_t>(duration.count())};
  if (origin == Origin::application_cache) {
    feedback.flags |= VK_PIPELINE_CREATION_FEEDBACK_APPLICATION_PIPELINE_CACHE_HIT_BIT;
  }
  *request->pPipelineCreationFeedback = feedback;
  std::fill_n(request->pPipelineStageCreationFeedbacks, request->pipelineStageCreationFeedbackCount, feedback);
}

VkResult create_pipeline(Device& device, PipelineCache* cache, const VkComputePipelineCreateInfo& info,
                         const VkAllocationCallbacks* callbacks, VkPipeline& handle) try {
  if (!info.stage.module) fail(ErrorKind::invalid_input, "the stage has no shader module");
  const auto start = engine::Clock::now();
  const DefaultFloatState float_state;
  const std::span<const uint32_t> spirv = unwrap(info.stage.module)->words();
  const pipeline::Key key = pipeline::make_key(read_state(device, info), spirv, device.backend().info());
  std::optional<pipeline::cache::Code> code = device.compiler().obtain(
      {.key = key,
       .spirv = spirv,
       .cache = cache ? &cache->entries() : nullptr,
       .may_compile = !(info.flags & VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT)});
  if (!code) return VK_PIPELINE_COMPILE_REQUIRED;

  std::unique_ptr<codegen::Executable> executable = device.backend().load(code->binary);
  std::optional<Capture> capture;
  if (info.flags & capture_flags) capture = {key, {spirv.begin(), spirv.end()}, std::move(code->binary)};
  handle = device.create<Pipeline>(callbacks, std::move(executable), key.subgroup_size, std::move(capture));
  write_feedback(info, code->origin, engine::Clock::now() - start);
  return VK_SUCCESS;
} catch (...) {
  return report_failure(&device, "vkCreateComputePipelines");
}

}  // namespace

// A pipeline that fails does not stop the others, unless it asks to. An error outranks VK_PIPELINE_COMPILE_REQUIRED.
VkResult api::create_compute_pipelines(Device& device, PipelineCache* cache,
                                       std::span<const VkComputePipelineCreateInfo> infos,
                                       const VkAllocationCallbacks* callbacks, std::span<VkPipeline> pipelines) {
  std::ranges::fill(pipelines, nullptr);
  VkResult outcome = VK_SUCCESS;
  for (size_t i = 0; i < infos.size(); ++i) {
    const VkResult result = create_pipeline(device, cache, infos[i], callbacks, pipelines[i]);
    if (result == VK_SUCCESS) continue;
    if (outcome >= VK_SUCCESS) outcome = result;
    if (infos[i].flags & VK_PIPELINE_CREATE_EARLY_RETURN_ON_FAILURE_BIT) break;
  }
  return outcome;
}

VkResult create_pipelines(Device&, PipelineCache*, std::span<const VkGraphicsPipelineCreateInfo>,
                          const VkAllocationCallbacks*, std::span<VkPipeline> pipelines, DescribeGraphics) {
  std::ranges::fill(pipelines, nullptr);
  fail_missing("graphics");
}

void api::destroy_pipeline(Device&, Pipeline* pipeline, const VkAllocationCallbacks* callbacks) {
  destroy(pipeline, callbacks);
}

}  // namespace scoria::icd
