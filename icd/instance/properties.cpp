#include "icd/instance/properties.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "icd/api/structures.h"
#include "icd/instance/limits.h"
#include "ir/limits.h"
#include "pipeline/build_id.h"
#include "pipeline/cache/container.h"

namespace scoria::icd {
namespace {

void derive_uuid(uint8_t (&uuid)[VK_UUID_SIZE], std::string_view name) {
  const Hash128 hash = hash_bytes(std::as_bytes(std::span(name)));
  static_assert(sizeof(hash) == sizeof(uuid));
  std::memcpy(uuid, &hash, sizeof(uuid));
}

// Scoria is not certified, and says so with 0.0.0.0. wgpu hides such a driver, so a user may ask for another answer.
VkConformanceVersion conformance_version() {
  const char* value = std::getenv("SCORIA_ASSUME_CONFORMANT");
  return value && std::string_view(value) == "1" ? VkConformanceVersion{.major = 1} : VkConformanceVersion{};
}

void add_identity(Properties& properties, const codegen::TargetInfo& target) {
  const std::string build = to_string(pipeline::build_id());
  derive_uuid(properties.deviceUUID, target.device_name);
  derive_uuid(properties.driverUUID, build);
  properties.conformanceVersion = conformance_version();
  copy_string(properties.driverName, "Scoria");
  copy_string(properties.driverInfo, fmt::format("{}.{}.{} (compiler {:.8})", SCORIA_VERSION_MAJOR,
                                                 SCORIA_VERSION_MINOR, SCORIA_VERSION_PATCH, build));
}

void add_subgroups(Properties& properties, const codegen::TargetInfo& target) {
  properties.subgroupSize = target.default_subgroup_size;
  properties.minSubgroupSize = target.min_subgroup_size;
  properties.maxSubgroupSize = target.max_subgroup_size;
  properties.maxComputeWorkgroupSubgroups =
      std::min(ir::limits::workgroup_invocations / target.min_subgroup_size, target.max_workgroup_subgroups);
  properties.subgroupSupportedStages =
      VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT | VK_SHADER_STAGE_COMPUTE_BIT;
  properties.requiredSubgroupSizeStages = VK_SHADER_STAGE_COMPUTE_BIT;
  properties.subgroupSupportedOperations = VK_SUBGROUP_FEATURE_BASIC_BIT | VK_SUBGROUP_FEATURE_VOTE_BIT |
                                           VK_SUBGROUP_FEATURE_ARITHMETIC_BIT | VK_SUBGROUP_FEATURE_BALLOT_BIT |
                                           VK_SUBGROUP_FEATURE_SHUFFLE_BIT | VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT |
                                           VK_SUBGROUP_FEATURE_CLUSTERED_BIT | VK_SUBGROUP_FEATURE_QUAD_BIT;
}

void add_float_controls(Properties& properties, const codegen::TargetInfo& target) {
  properties.denormBehaviorIndependence = VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL;
  properties.roundingModeIndependence = VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL;
  properties.shaderSignedZeroInfNanPreserveFloat16 = true;
  properties.shaderSignedZeroInfNanPreserveFloat32 = true;
  properties.shaderSignedZeroInfNanPreserveFloat64 = target.has_float64;
  properties.shaderDenormPreserveFloat16 = true;
  properties.shaderDenormPreserveFloat32 = true;
  properties.shaderDenormPreserveFloat64 = target.has_float64;
  properties.shaderRoundingModeRTEFloat16 = true;
  properties.shaderRoundingModeRTEFloat32 = true;
  properties.shaderRoundingModeRTEFloat64 = target.has_float64;
}

void add_robustness(Properties& properties) {
  properties.robustBufferAccessUpdateAfterBind = true;
  properties.robustStorageBufferAccessSizeAlignment = sizeof(uint32_t);
  properties.robustUniformBufferAccessSizeAlignment = sizeof(uint32_t);
  properties.defaultRobustnessStorageBuffers = VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_ROBUST_BUFFER_ACCESS_2_EXT;
  properties.defaultRobustnessUniformBuffers = VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_ROBUST_BUFFER_ACCESS_2_EXT;
  properties.defaultRobustnessVertexInputs = VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_ROBUST_BUFFER_ACCESS_2_EXT;
  properties.defaultRobustnessImages = VK_PIPELINE_ROBUSTNESS_IMAGE_BEHAVIOR_ROBUST_IMAGE_ACCESS_2_EXT;
}

}  // namespace

VkPhysicalDeviceProperties make_core_properties(const codegen::TargetInfo& target) {
  const pipeline::cache::Header identity = pipeline::cache::make_header(target);
  VkPhysicalDeviceProperties properties = {
      .apiVersion = supported_api_version,
      .driverVersion = VK_MAKE_API_VERSION(0, SCORIA_VERSION_MAJOR, SCORIA_VERSION_MINOR, SCORIA_VERSION_PATCH),
      .vendorID = identity.vendor_id,
      .deviceID = identity.device_id,
      .deviceType = VK_PHYSICAL_DEVICE_TYPE_CPU,
      .limits = make_core_limits(target),
  };
  copy_string(properties.deviceName, target.device_name);
  std::ranges::copy(identity.uuid, properties.pipelineCacheUUID);
  return properties;
}

Properties make_properties(const codegen::TargetInfo& target) {
  Properties properties;
  add_identity(properties, target);
  add_subgroups(properties, target);
  add_float_controls(properties, target);
  add_limits(properties, target);
  properties.graphicsPipelineLibraryIndependentInterpolationDecoration = true;
  add_robustness(properties);
  properties.pointClippingBehavior = VK_POINT_CLIPPING_BEHAVIOR_USER_CLIP_PLANES_ONLY;
  properties.provokingVertexModePerPipeline = true;
  properties.filterMinmaxSingleComponentFormats = true;
  properties.filterMinmaxImageComponentMapping = true;
  properties.maxCustomBorderColorSamplers = target.max_descriptors;
  return properties;
}

}  // namespace scoria::icd
