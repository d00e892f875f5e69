#include "icd/instance/primitive_stages.h"

#include "engine/raster/assembly/tessellator.h"
#include "ir/io.h"
#include "ir/primitives.h"

namespace scoria::icd {
namespace {

constexpr uint32_t vertex_components = 4 * ir::max_locations;

void add_tessellation(Features& features, VkPhysicalDeviceLimits& limits) {
  constexpr uint32_t patch_components = 120;
  features.tessellationShader = true;
  features.multiviewTessellationShader = true;
  features.primitiveTopologyPatchListRestart = true;
  features.extendedDynamicState2PatchControlPoints = true;
  limits.maxTessellationGenerationLevel = engine::max_tessellation_level;
  limits.maxTessellationPatchSize = ir::max_patch_vertices;
  limits.maxTessellationControlPerVertexInputComponents = vertex_components;
  limits.maxTessellationControlPerVertexOutputComponents = vertex_components;
  limits.maxTessellationControlPerPatchOutputComponents = patch_components;
  limits.maxTessellationControlTotalOutputComponents = ir::max_patch_vertices * vertex_components + patch_components;
  limits.maxTessellationEvaluationInputComponents = vertex_components;
  limits.maxTessellationEvaluationOutputComponents = vertex_components;
}

void add_geometry(Features& features, VkPhysicalDeviceLimits& limits) {
  features.geometryShader = true;
  features.multiviewGeometryShader = true;
  limits.maxGeometryShaderInvocations = ir::max_geometry_invocations;
  limits.maxGeometryInputComponents = vertex_components;
  limits.maxGeometryOutputComponents = vertex_components;
  limits.maxGeometryOutputVertices = ir::max_emitted_vertices;
  limits.maxGeometryTotalOutputComponents = 16 * ir::max_emitted_vertices;
}

void add_transform_feedback(Features& features, Properties& properties) {
  features.transformFeedback = true;
  features.geometryStreams = true;
  features.transformFeedbackPreservesProvokingVertex = true;
  features.primitivesGeneratedQuery = true;
  features.primitivesGeneratedQueryWithRasterizerDiscard = true;
  features.primitivesGeneratedQueryWithNonZeroStreams = true;
  properties.maxTransformFeedbackStreams = ir::max_streams;
  properties.maxTransformFeedbackBuffers = ir::max_capture_buffers;
  properties.maxTransformFeedbackBufferSize = UINT32_MAX;
  properties.maxTransformFeedbackStreamDataSize = ir::max_capture_bytes;
  properties.maxTransformFeedbackBufferDataSize = ir::max_capture_bytes;
  properties.maxTransformFeedbackBufferDataStride = 2048;
  properties.transformFeedbackQueries = true;
  properties.transformFeedbackStreamsLinesTriangles = true;
  properties.transformFeedbackRasterizationStreamSelect = true;
  properties.transformFeedbackDraw = true;
  properties.transformFeedbackPreservesTriangleFanProvokingVertex = true;
}

}  // namespace

void add_primitive_stages(Features& features, VkPhysicalDeviceLimits& limits, Properties& properties) {
  add_tessellation(features, limits);
  add_geometry(features, limits);
  add_transform_feedback(features, properties);
  features.shaderTessellationAndGeometryPointSize = true;
  properties.subgroupSupportedStages |= VK_SHADER_STAGE_ALL_GRAPHICS;
}

}  // namespace scoria::icd
