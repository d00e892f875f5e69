#include "icd/instance/limits.h"

#include <unistd.h>

#include "engine/host_memory.h"
#include "ir/layout.h"
#include "ir/limits.h"

namespace scoria::icd {
namespace {

constexpr uint32_t max_dynamic_buffers = 32;
constexpr uint32_t max_inline_blocks = 32;
constexpr uint32_t max_inline_block_bytes = 4096;
constexpr uint32_t buffer_offset_alignment = 16;
constexpr uint32_t max_image_extent = 16384;
constexpr uint32_t max_color_attachments = 8;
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

void add_descriptor_limits(VkPhysicalDeviceLimits& limits) {
  limits.maxPushConstantsSize = ir::push_constant_bytes;
  limits.maxBoundDescriptorSets = ir::max_descriptor_sets;
  limits.maxPerStageDescriptorSamplers = max_descriptors;
  limits.maxPerStageDescriptorUniformBuffers = max_descriptors;
  limits.maxPerStageDescriptorStorageBuffers = max_descriptors;
  limits.maxPerStageDescriptorSampledImages = max_descriptors;
  limits.maxPerStageDescriptorStorageImages = max_descriptors;
  limits.maxPerStageDescriptorInputAttachments = max_descriptors;
  limits.maxPerStageResources = max_descriptors;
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
  limits.maxImageArrayLayers = 2048;
  limits.maxSamplerAllocationCount = max_descriptors;
  limits.maxSamplerLodBias = 15;
  limits.maxSamplerAnisotropy = 1;
  limits.subTexelPrecisionBits = 8;
  limits.mipmapPrecisionBits = 8;
  limits.minTexelOffset = -8;
  limits.maxTexelOffset = 7;
  limits.sampledImageColorSampleCounts = sample_counts;
  limits.sampledImageIntegerSampleCounts = sample_counts;
  limits.sampledImageDepthSampleCounts = sample_counts;
  limits.sampledImageStencilSampleCounts = sample_counts;
  limits.storageImageSampleCounts = VK_SAMPLE_COUNT_1_BIT;
}

void add_graphics_limits(VkPhysicalDeviceLimits& limits) {
  limits.maxVertexInputAttributes = 32;
  limits.maxVertexInputBindings = 32;
  limits.maxVertexInputAttributeOffset = 2047;
  limits.maxVertexInputBindingStride = 2048;
  limits.maxVertexOutputComponents = 128;
  limits.maxFragmentInputComponents = 128;
  limits.maxFragmentOutputAttachments = max_color_attachments;
  limits.maxFragmentCombinedOutputResources = max_descriptors;
  limits.maxColorAttachments = max_color_attachments;
  limits.maxDrawIndexedIndexValue = (1 << 24) - 1;
  limits.maxDrawIndirectCount = 1;
  limits.subPixelPrecisionBits = 4;
  limits.maxViewports = 1;
  limits.maxViewportDimensions[0] = limits.maxViewportDimensions[1] = max_image_extent;
  limits.viewportBoundsRange[0] = -2.0f * max_image_extent;
  limits.viewportBoundsRange[1] = 2.0f * max_image_extent - 1;
  limits.maxFramebufferWidth = max_image_extent;
  limits.maxFramebufferHeight = max_image_extent;
  limits.maxFramebufferLayers = 256;
  limits.framebufferColorSampleCounts = sample_counts;
  limits.framebufferDepthSampleCounts = sample_counts;
  limits.framebufferStencilSampleCounts = sample_counts;
  limits.framebufferNoAttachmentsSampleCounts = sample_counts;
  limits.maxSampleMaskWords = 1;
  limits.pointSizeRange[0] = limits.pointSizeRange[1] = 1;
  limits.lineWidthRange[0] = limits.lineWidthRange[1] = 1;
  limits.standardSampleLocations = true;
}

void add_memory_limits(Properties& limits) {
  const VkDeviceSize physical_memory = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  limits.maxMemoryAllocationSize = physical_memory;
  limits.maxBufferSize = physical_memory;
  limits.storageTexelBufferOffsetAlignmentBytes = buffer_offset_alignment;
  limits.uniformTexelBufferOffsetAlignmentBytes = buffer_offset_alignment;
}

void add_descriptor_limits(Properties& limits) {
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
  limits.maxMultiviewViewCount = 6;
  limits.maxMultiviewInstanceIndex = (1 << 27) - 1;
  limits.supportedDepthResolveModes = VK_RESOLVE_MODE_SAMPLE_ZERO_BIT;
  limits.supportedStencilResolveModes = VK_RESOLVE_MODE_SAMPLE_ZERO_BIT;
  limits.framebufferIntegerColorSampleCounts = sample_counts;
}

}  // namespace

VkPhysicalDeviceLimits make_core_limits() {
  VkPhysicalDeviceLimits limits = {};
  add_memory_limits(limits);
  add_descriptor_limits(limits);
  add_compute_limits(limits);
  add_image_limits(limits);
  add_graphics_limits(limits);
  return limits;
}

void add_limits(Properties& properties) {
  add_memory_limits(properties);
  add_descriptor_limits(properties);
  add_graphics_limits(properties);
  properties.maxTimelineSemaphoreValueDifference = UINT64_MAX;
}

}  // namespace scoria::icd
