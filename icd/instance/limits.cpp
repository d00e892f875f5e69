#include "icd/instance/limits.h"

#include <unistd.h>

#include "engine/host_memory.h"
#include "engine/raster/draw.h"
#include "ir/io.h"
#include "ir/layout.h"
#include "ir/limits.h"

namespace scoria::icd {
namespace {

using fixed_function::max_color_attachments;

constexpr uint32_t max_dynamic_buffers = 32;
constexpr uint32_t max_inline_blocks = 32;
constexpr uint32_t max_inline_block_bytes = 4096;
constexpr uint32_t buffer_offset_alignment = 16;
constexpr uint32_t max_image_extent = 16384;
constexpr uint32_t max_image_layers = 2048;
constexpr uint32_t max_distances = 8;  // Two slots of each kind.
constexpr VkSampleCountFlags sample_counts = VK_SAMPLE_COUNT_1_BIT | VK_SAMPLE_COUNT_4_BIT;

void add_memory_limits(VkPhysicalDeviceLimits& limits) {
  limits.maxUniformBufferRange = max_buffer_range;
  limits.maxStorageBufferRange = max_buffer_range;
  limits.maxTexelBufferElements = 1 << 27;
  limits.maxMemoryAllocationCount = UINT32_MAX;
  limits.bufferImageGranularity = 1;
  limits.minMemoryMapAlignment = engine::HostMemory::alignment;
  limits.minTexelBufferOffsetAlignment = buffer_offset_alignment;
  limits.minUniformBufferOffsetAlignment = buffer_offset_alignment;
  limits.minStorageBufferOffsetAlignment = buffer_offset_alignment;
  limits.optimalBufferCopyOffsetAlignment = engine::HostMemory::alignment;
  limits.optimalBufferCopyRowPitchAlignment = engine::HostMemory::alignment;
  limits.nonCoherentAtomSize = engine::HostMemory::alignment;
}

void add_descriptor_limits(VkPhysicalDeviceLimits& limits, uint32_t max_descriptors) {
  limits.maxPushConstantsSize = ir::push_constant_bytes;
  limits.maxBoundDescriptorSets = ir::max_descriptor_sets;
  limits.maxPerStageDescriptorSamplers = max_descriptors;
  limits.maxPerStageDescriptorUniformBuffers = max_descriptors;
  limits.maxPerStageDescriptorStorageBuffers = max_descriptors;
  limits.maxPerStageDescriptorSampledImages = max_descriptors;
  limits.maxPerStageDescriptorStorageImages = max_descriptors;
  limits.maxPerStageDescriptorInputAttachments = max_descriptors;
  limits.maxPerStageResources = max_descriptors;
  limits.maxSamplerAllocationCount = max_descriptors;
  limits.maxFragmentCombinedOutputResources = max_descriptors;
  limits.maxDescriptorSetSamplers = max_descriptors;
  limits.maxDescriptorSetUniformBuffers = max_descriptors;
  limits.maxDescriptorSetUniformBuffersDynamic = max_dynamic_buffers;
  limits.maxDescriptorSetStorageBuffers = max_descriptors;
  limits.maxDescriptorSetStorageBuffersDynamic = max_dynamic_buffers;
  limits.maxDescriptorSetSampledImages = max_descriptors;
  limits.maxDescriptorSetStorageImages = max_descriptors;
  limits.maxDescriptorSetInputAttachments = max_descriptors;
}

void add_compute_limits(VkPhysicalDeviceLimits& limits) {
  limits.maxComputeSharedMemorySize = ir::limits::shared_bytes;
  limits.maxComputeWorkGroupInvocations = ir::limits::workgroup_invocations;
  for (uint32_t& size : limits.maxComputeWorkGroupSize) size = ir::limits::workgroup_invocations;
  limits.maxComputeWorkGroupCount[0] = INT32_MAX;
  limits.maxComputeWorkGroupCount[1] = UINT16_MAX;
  limits.maxComputeWorkGroupCount[2] = UINT16_MAX;
  limits.timestampComputeAndGraphics = true;
  limits.timestampPeriod = 1;
  limits.discreteQueuePriorities = 2;
}

void add_image_limits(VkPhysicalDeviceLimits& limits) {
  limits.maxImageDimension1D = max_image_extent;
  limits.maxImageDimension2D = max_image_extent;
  limits.maxImageDimension3D = 2048;
  limits.maxImageDimensionCube = max_image_extent;
  limits.maxImageArrayLayers = max_image_layers;
  limits.maxSamplerLodBias = 15;
  limits.maxSamplerAnisotropy = 16;
  limits.subTexelPrecisionBits = 8;
  limits.mipmapPrecisionBits = 8;
  limits.minTexelOffset = -8;
  limits.maxTexelOffset = 7;
  limits.minTexelGatherOffset = -32;
  limits.maxTexelGatherOffset = 31;
  limits.sampledImageColorSampleCounts = sample_counts;
  limits.sampledImageIntegerSampleCounts = sample_counts;
  limits.sampledImageDepthSampleCounts = sample_counts;
  limits.sampledImageStencilSampleCounts = sample_counts;
  limits.storageImageSampleCounts = sample_counts;
}

void add_stage_limits(VkPhysicalDeviceLimits& limits, std::optional<uint32_t> offset_bits) {
  limits.maxVertexInputAttributes = ir::max_locations;
  limits.maxVertexInputBindings = fixed_function::max_vertex_bindings;
  limits.maxVertexInputAttributeOffset = 2047;
  limits.maxVertexInputBindingStride = 2048;
  limits.maxVertexOutputComponents = 4 * ir::max_locations;
  limits.maxFragmentInputComponents = 4 * ir::max_locations;
  limits.maxFragmentOutputAttachments = max_color_attachments;
  limits.maxFragmentDualSrcAttachments = 1;
  limits.maxClipDistances = max_distances;
  limits.maxCullDistances = max_distances;
  limits.maxCombinedClipAndCullDistances = max_distances;
  limits.minInterpolationOffset = -0.5f;
  limits.maxInterpolationOffset = offset_bits ? 0.5f - 1.0f / static_cast<float>(1 << *offset_bits) : 0.5f;
  limits.subPixelInterpolationOffsetBits = offset_bits.value_or(engine::subpixel_bits);
}

void add_raster_limits(VkPhysicalDeviceLimits& limits) {
  constexpr uint32_t side = engine::max_framebuffer_side;
  constexpr float subpixel = 1.0f / (1 << engine::subpixel_bits);
  limits.maxColorAttachments = max_color_attachments;
  limits.maxDrawIndexedIndexValue = UINT32_MAX;
  limits.maxDrawIndirectCount = UINT32_MAX;
  limits.subPixelPrecisionBits = engine::subpixel_bits;
  limits.viewportSubPixelBits = engine::subpixel_bits;
  limits.maxViewports = engine::max_viewports;
  limits.maxViewportDimensions[0] = limits.maxViewportDimensions[1] = side;
  limits.viewportBoundsRange[0] = -2.0f * side;
  limits.viewportBoundsRange[1] = 2.0f * side - 1;
  limits.maxFramebufferWidth = side;
  limits.maxFramebufferHeight = side;
  limits.maxFramebufferLayers = max_image_layers;
  limits.framebufferColorSampleCounts = sample_counts;
  limits.framebufferDepthSampleCounts = sample_counts;
  limits.framebufferStencilSampleCounts = sample_counts;
  limits.framebufferNoAttachmentsSampleCounts = sample_counts;
  limits.maxSampleMaskWords = 1;
  limits.pointSizeRange[0] = limits.lineWidthRange[0] = 1;
  limits.pointSizeRange[1] = engine::max_point_size;
  limits.lineWidthRange[1] = engine::max_line_width;
  limits.pointSizeGranularity = limits.lineWidthGranularity = 2 * subpixel;
  limits.strictLines = true;
  limits.standardSampleLocations = true;
}

void add_memory_limits(Properties& limits) {
  const VkDeviceSize physical_memory = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  limits.maxMemoryAllocationSize = physical_memory;
  limits.maxBufferSize = physical_memory;
  limits.storageTexelBufferOffsetAlignmentBytes = buffer_offset_alignment;
  limits.uniformTexelBufferOffsetAlignmentBytes = buffer_offset_alignment;
}

void add_descriptor_limits(Properties& limits, uint32_t max_descriptors) {
  limits.maxPerSetDescriptors = max_descriptors;
  limits.maxPushDescriptors = 32;
  limits.maxUpdateAfterBindDescriptorsInAllPools = UINT32_MAX;
  limits.maxPerStageDescriptorUpdateAfterBindSamplers = max_descriptors;
  limits.maxPerStageDescriptorUpdateAfterBindUniformBuffers = max_descriptors;
  limits.maxPerStageDescriptorUpdateAfterBindStorageBuffers = max_descriptors;
  limits.maxPerStageDescriptorUpdateAfterBindSampledImages = max_descriptors;
  limits.maxPerStageDescriptorUpdateAfterBindStorageImages = max_descriptors;
  limits.maxPerStageDescriptorUpdateAfterBindInputAttachments = max_descriptors;
  limits.maxPerStageUpdateAfterBindResources = max_descriptors;
  limits.maxDescriptorSetUpdateAfterBindSamplers = max_descriptors;
  limits.maxDescriptorSetUpdateAfterBindUniformBuffers = max_descriptors;
  limits.maxDescriptorSetUpdateAfterBindUniformBuffersDynamic = max_dynamic_buffers;
  limits.maxDescriptorSetUpdateAfterBindStorageBuffers = max_descriptors;
  limits.maxDescriptorSetUpdateAfterBindStorageBuffersDynamic = max_dynamic_buffers;
  limits.maxDescriptorSetUpdateAfterBindSampledImages = max_descriptors;
  limits.maxDescriptorSetUpdateAfterBindStorageImages = max_descriptors;
  limits.maxDescriptorSetUpdateAfterBindInputAttachments = max_descriptors;
  limits.maxInlineUniformBlockSize = max_inline_block_bytes;
  limits.maxInlineUniformTotalSize = max_inline_blocks * max_inline_block_bytes;
  limits.maxPerStageDescriptorInlineUniformBlocks = max_inline_blocks;
  limits.maxPerStageDescriptorUpdateAfterBindInlineUniformBlocks = max_inline_blocks;
  limits.maxDescriptorSetInlineUniformBlocks = max_inline_blocks;
  limits.maxDescriptorSetUpdateAfterBindInlineUniformBlocks = max_inline_blocks;
}

void add_graphics_limits(Properties& limits) {
  limits.maxMultiDrawCount = 2048;
  limits.maxMultiviewViewCount = 16;
  limits.maxMultiviewInstanceIndex = INT32_MAX;
  limits.supportedStencilResolveModes =
      VK_RESOLVE_MODE_SAMPLE_ZERO_BIT | VK_RESOLVE_MODE_MIN_BIT | VK_RESOLVE_MODE_MAX_BIT;
  limits.supportedDepthResolveModes = limits.supportedStencilResolveModes | VK_RESOLVE_MODE_AVERAGE_BIT;
  limits.independentResolveNone = true;
  limits.independentResolve = true;
  limits.framebufferIntegerColorSampleCounts = sample_counts;
  limits.lineSubPixelPrecisionBits = engine::subpixel_bits;
  limits.maxVertexAttribDivisor = UINT32_MAX;
  limits.advancedBlendMaxColorAttachments = max_color_attachments;
  limits.advancedBlendIndependentBlend = true;
  limits.advancedBlendNonPremultipliedSrcColor = true;
  limits.advancedBlendNonPremultipliedDstColor = true;
  limits.advancedBlendCorrelatedOverlap = true;
  limits.advancedBlendAllOperations = true;
}

}  // namespace

VkPhysicalDeviceLimits make_core_limits(const codegen::TargetInfo& target) {
  VkPhysicalDeviceLimits limits = {};
  add_memory_limits(limits);
  add_descriptor_limits(limits, target.max_descriptors);
  add_compute_limits(limits);
  add_image_limits(limits);
  add_stage_limits(limits, target.interpolation_offset_bits);
  add_raster_limits(limits);
  return limits;
}

void add_limits(Properties& properties, const codegen::TargetInfo& target) {
  add_memory_limits(properties);
  add_descriptor_limits(properties, target.max_descriptors);
  add_graphics_limits(properties);
  properties.maxTimelineSemaphoreValueDifference = UINT64_MAX;
}

}  // namespace scoria::icd
