#include "icd/pipelines/creation.h"

#include <algorithm>

#include "icd/api/failure.h"
#include "icd/api/structures.h"
#include "icd/descriptors/pipeline_layout.h"
#include "icd/device/device.h"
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

// What one create info asks for.
struct Request {
  pipeline::Key state = {.stages = {}};
  pipeline::Modules modules;
  std::shared_ptr<const GraphicsPipelineState> graphics_state;

  void add_stage(const VkPipelineShaderStageCreateInfo& info) {
    if (!info.module) fail(ErrorKind::invalid_input, "the stage has no shader module");
    state.stages.push_back({.stage = info.stage,
                            .entry_point = info.pName,
                            .specialization = read_specialization(info.pSpecializationInfo)});
    modules.push_back(unwrap(info.module)->words());
  }
};

// Subgroups are always filled in order, so a request for full ones changes nothing.
Request read_compute_request(const VkComputePipelineCreateInfo& info) {
  if (info.stage.stage != VK_SHADER_STAGE_COMPUTE_BIT) fail(ErrorKind::invalid_input, "the stage is not compute");
  const auto* required = find_extension<const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo>(
      info.stage, VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO);
  Request request;
  request.add_stage(info.stage);
  if (required) request.state.subgroup_size = required->requiredSubgroupSize;
  return request;
}

Request read_graphics_request(const VkGraphicsPipelineCreateInfo& info, GraphicsDescription description) {
  std::vector<VkPipelineShaderStageCreateInfo> stages(info.pStages, info.pStages + info.stageCount);
  std::ranges::sort(stages, {}, &VkPipelineShaderStageCreateInfo::stage);
  if (stages.empty() || stages[0].stage != VK_SHADER_STAGE_VERTEX_BIT) {
    fail(ErrorKind::invalid_input, "the pipeline has no vertex shader");
  }
  Request request;
  for (const VkPipelineShaderStageCreateInfo& stage : stages) {
    if (description.rasterizes || stage.stage != VK_SHADER_STAGE_FRAGMENT_BIT) request.add_stage(stage);
  }
  request.state.graphics = std::move(description.compiled);
  request.graphics_state = std::move(description.state);
  return request;
}

void write_feedback(const VkPipelineCreationFeedbackCreateInfo* request, Origin origin,
                    std::chrono::nanoseconds duration) {
  if (!request) return;
  VkPipelineCreationFeedback feedback = {.flags = VK_PIPELINE_CREATION_FEEDBACK_VALID_BIT,
                                         .duration = static_cast<uint64_t>(duration.count())};
  if (origin == Origin::application_cache) {
    feedback.flags |= VK_PIPELINE_CREATION_FEEDBACK_APPLICATION_PIPELINE_CACHE_HIT_BIT;
  }
  *request->pPipelineCreationFeedback = feedback;
  std::fill_n(request->pPipelineStageCreationFeedbacks, request->pipelineStageCreationFeedbackCount, feedback);
}

// The part of a command that is the same for each of its pipelines.
struct Creator {
  const char* command;
  Device& device;
  PipelineCache* cache;
  const VkAllocationCallbacks* callbacks;

  // None if it would have to compile, and may not.
  std::optional<Origin> create(Request request, VkPipelineLayout layout, VkPipelineCreateFlags flags,
                               VkPipeline& handle) const {
    if (!layout) fail(ErrorKind::invalid_input, "the pipeline has no layout");
    const DefaultFloatState float_state;
    request.state.bindings = unwrap(layout)->shader_bindings();
    request.state.options = device.compile_options();
    const pipeline::Key key = pipeline::make_key(std::move(request.state), request.modules, device.backend().info());
    const std::optional<pipeline::cache::Obtained> obtained =
        device.compiler().obtain({.key = key,
                                  .modules = request.modules,
                                  .cache = cache ? &cache->entries() : nullptr,
                                  .may_compile = !(flags & VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT)});
    if (!obtained) return std::nullopt;

    std::optional<Capture> capture;
    if (flags & capture_flags) {
      capture = {.key = key, .code = obtained->code};
      for (const pipeline::Words words : request.modules) capture->modules.emplace_back(words.begin(), words.end());
    }
    handle = device.create<Pipeline>(callbacks, device, key, obtained->code, std::move(request.graphics_state),
                                     std::move(capture));
    return obtained->origin;
  }

  template <typename Info, typename Read>
  VkResult create_one(const Info& info, const Read& read, VkPipeline& handle) const try {
    const auto start = engine::Clock::now();
    const std::optional<Origin> origin = create(read(info), info.layout, info.flags, handle);
    if (!origin) return VK_PIPELINE_COMPILE_REQUIRED;
    const auto* feedback = find_extension<const VkPipelineCreationFeedbackCreateInfo>(
        info, VK_STRUCTURE_TYPE_PIPELINE_CREATION_FEEDBACK_CREATE_INFO);
    write_feedback(feedback, *origin, engine::Clock::now() - start);
    return VK_SUCCESS;
  } catch (...) {
    return report_failure(&device, command);
  }

  // A pipeline that fails does not stop the others, unless it asks to. An error outranks VK_PIPELINE_COMPILE_REQUIRED.
  template <typename Info, typename Read>
  VkResult create_all(std::span<const Info> infos, const Read& read, std::span<VkPipeline> pipelines) const {
    std::ranges::fill(pipelines, nullptr);
    VkResult outcome = VK_SUCCESS;
    for (size_t i = 0; i < infos.size(); ++i) {
      const VkResult result = create_one(infos[i], read, pipelines[i]);
      if (result == VK_SUCCESS) continue;
      if (outcome >= VK_SUCCESS) outcome = result;
      if (infos[i].flags & VK_PIPELINE_CREATE_EARLY_RETURN_ON_FAILURE_BIT) break;
    }
    return outcome;
  }
};

}  // namespace

VkResult api::create_compute_pipelines(Device& device, PipelineCache* cache,
                                       std::span<const VkComputePipelineCreateInfo> infos,
                                       const VkAllocationCallbacks* callbacks, std::span<VkPipeline> pipelines) {
  return Creator{"vkCreateComputePipelines", device, cache, callbacks}.create_all(infos, read_compute_request,
                                                                                  pipelines);
}

VkResult create_pipelines(Device& device, PipelineCache* cache, std::span<const VkGraphicsPipelineCreateInfo> infos,
                          const VkAllocationCallbacks* callbacks, std::span<VkPipeline> pipelines,
                          DescribeGraphics describe) {
  const auto read = [&](const VkGraphicsPipelineCreateInfo& info) {
    return read_graphics_request(info, describe(info));
  };
  return Creator{"vkCreateGraphicsPipelines", device, cache, callbacks}.create_all(infos, read, pipelines);
}

}  // namespace scoria::icd
