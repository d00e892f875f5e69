// What making a pipeline of any kind takes: its stages, layout, flags and feedback, the caches, and the compiler.
#include <algorithm>

#include "icd/api/failure.h"
#include "icd/api/structures.h"
#include "icd/descriptors/pipeline_layout.h"
#include "icd/device/device.h"
#include "icd/pipelines/graphics_pipeline.h"
#include "icd/pipelines/library.h"
#include "icd/pipelines/pipeline.h"
#include "icd/pipelines/pipeline_cache.h"
#include "support/float_state.h"

namespace scoria::icd {
namespace {

using pipeline::cache::Origin;

// What one create info asks for.
struct Request {
  pipeline::Key state = {.stages = {}};
  std::vector<SharedWords> modules;
  std::shared_ptr<const GraphicsPipelineState> graphics_state;
  VkPipelineCreateFlags flags = 0;

  void add_stage(const ShaderStage& stage) {
    state.stages.push_back(stage.key);
    modules.push_back(stage.words);
  }
  void set_layout(const std::optional<SetLayouts>& layout) {
    if (!layout) fail(ErrorKind::invalid_input, "the pipeline has no layout");
    state.bindings = layout->shader_bindings();
  }
};

// Subgroups are always filled in order, so a request for full ones changes nothing.
Request read_request(const VkComputePipelineCreateInfo& info) {
  if (info.stage.stage != VK_SHADER_STAGE_COMPUTE_BIT) fail(ErrorKind::invalid_input, "the stage is not compute");
  const auto* required = find_extension<const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo>(
      info.stage, VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO);
  Request request = {.flags = info.flags};
  request.add_stage(ShaderStage(info.stage));
  request.set_layout(copy_of(info.layout));
  if (required) request.state.subgroup_size = required->requiredSubgroupSize;
  return request;
}

Request read_request(const GraphicsInfo& info, const Device& device) {
  if (info.stages.empty() || info.stages[0].key.stage != VK_SHADER_STAGE_VERTEX_BIT) {
    fail(ErrorKind::invalid_input, "the pipeline has no vertex shader");
  }
  GraphicsDescription description = describe(info, device.extensions());
  Request request = {.graphics_state = std::move(description.state), .flags = info.flags};
  request.state.graphics = std::move(description.compiled);
  for (const ShaderStage& stage : info.stages) {
    if (info.rasterizes() || stage.key.stage != VK_SHADER_STAGE_FRAGMENT_BIT) request.add_stage(stage);
  }
  request.set_layout(info.layout);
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
  std::optional<Origin> compile(Request request, VkPipeline& handle) const {
    const DefaultFloatState float_state;
    pipeline::Modules modules;
    for (const SharedWords& words : request.modules) modules.emplace_back(*words);
    request.state.options = device.compile_options();
    const pipeline::Key key = pipeline::make_key(std::move(request.state), modules, device.backend().info());
    const std::optional<pipeline::cache::Obtained> obtained = device.compiler().obtain(
        {.key = key,
         .modules = modules,
         .cache = cache ? &cache->entries() : nullptr,
         .may_compile = !(request.flags & VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT)});
    if (!obtained) return std::nullopt;

    std::optional<Capture> capture;
    if (request.flags & capture_flags) {
      capture = {.key = key, .code = obtained->code};
      for (const SharedWords& words : request.modules) capture->modules.push_back(*words);
    }
    handle = device.create<Pipeline>(callbacks, device, key, obtained->code, std::move(request.graphics_state),
                                     std::move(capture));
    return obtained->origin;
  }

  std::optional<Origin> create(const VkComputePipelineCreateInfo& info, VkPipeline& handle) const {
    return compile(read_request(info), handle);
  }

  std::optional<Origin> create(const VkGraphicsPipelineCreateInfo& create_info, VkPipeline& handle) const {
    GraphicsInfo info(create_info);
    if (!(create_info.flags & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR)) return compile(read_request(info, device), handle);
    handle = device.create<Pipeline>(callbacks, std::make_shared<const Library>(std::move(info)));
    return Origin::compiler;
  }

  template <typename Info>
  VkResult create_one(const Info& info, VkPipeline& handle) const try {
    const auto start = engine::Clock::now();
    const std::optional<Origin> origin = create(info, handle);
    if (!origin) return VK_PIPELINE_COMPILE_REQUIRED;
    const auto* feedback = find_extension<const VkPipelineCreationFeedbackCreateInfo>(
        info, VK_STRUCTURE_TYPE_PIPELINE_CREATION_FEEDBACK_CREATE_INFO);
    write_feedback(feedback, *origin, engine::Clock::now() - start);
    return VK_SUCCESS;
  } catch (...) {
    return report_failure(&device, command);
  }

  // A pipeline that fails does not stop the others, unless it asks to. An error outranks VK_PIPELINE_COMPILE_REQUIRED.
  template <typename Info>
  VkResult create_all(std::span<const Info> infos, std::span<VkPipeline> pipelines) const {
    std::ranges::fill(pipelines, nullptr);
    VkResult outcome = VK_SUCCESS;
    for (size_t i = 0; i < infos.size(); ++i) {
      const VkResult result = create_one(infos[i], pipelines[i]);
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
  return Creator{"vkCreateComputePipelines", device, cache, callbacks}.create_all(infos, pipelines);
}

VkResult api::create_graphics_pipelines(Device& device, PipelineCache* cache,
                                        std::span<const VkGraphicsPipelineCreateInfo> infos,
                                        const VkAllocationCallbacks* callbacks, std::span<VkPipeline> pipelines) {
  return Creator{"vkCreateGraphicsPipelines", device, cache, callbacks}.create_all(infos, pipelines);
}

}  // namespace scoria::icd
